"""The `?:` operator. Its type, and whether it is an lvalue, also depend on the arm that is not taken."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from verify.base.context import entered, ir_context
from verify.cpp.api.conversions import as_integer, default_value, in_common_type, item_type_of, truth, type_of
from verify.cpp.language.scopes import Scope, expression
from verify.cpp.source.names import CALLEE_NAMES, name_of
from verify.cpp.source.syntax import WORDS, Node
from verify.cpp.values.conditions import relative
from verify.cpp.values.cpp_types import AUTO, Category, CppType
from verify.cpp.values.flow import choose
from verify.cpp.values.integers import common_kind
from verify.cpp.values.machine import Cell, OneOf, Reference, loaded, machine, merging, roots_of
from verify.cpp.values.merging import UNSET
from verify.cpp.values.objects import Maybe, member_of
from verify.cpp.values.vectors import Vector
from verify.smt.terms.paths import PathEnds, current, resumed
from verify.smt.terms.values import FALSE, only_if

_TESTS = ("==", "!=", "<", "<=", ">", ">=", "&&", "||", "!")
_PREDICATE = re.compile(
    r"^(\w+::)*((is|has|are)[A-Z_]\w*|isa|matchPattern|(any|all|none)_of|empty|succeeded|failed|eq|ne|[su][lg][te])\b"
)
_HAVE_SAMPLES = (Category.BOOL, Category.INTEGER, Category.FLOATING, Category.ENUM, Category.OPTIONAL)
_MAY_BE_LVALUES = (
    *("identifier", "field_expression", "subscript_expression", "pointer_expression", "call_expression"),
    *("conditional_expression", "assignment_expression", "update_expression", "comma_expression"),
)


def _bare(node: Node) -> Node:
    return _bare(node.children[0]) if node.type == "parenthesized_expression" else node


def _is_lvalue(operand: Any) -> bool:
    return isinstance(operand, Reference) and bool(operand.roots)


def _are_lvalues_of_one_type(first: Any, second: Any) -> bool:
    return _is_lvalue(first) and _is_lvalue(second) and (own := type_of(first)) == type_of(second) and own is not AUTO


def _of_type(type_: CppType | None, is_lvalue: bool = False) -> Any:
    if type_ is None or type_.category not in _HAVE_SAMPLES:
        return None
    return Cell(default_value(type_), type_) if is_lvalue else default_value(type_)


def _cast_to(scope: Scope, callee: Node) -> CppType | None:
    if callee.type not in CALLEE_NAMES:
        return None
    last = name_of(callee).parts[-1]
    if last.name == "static_cast" and last.arguments:
        return scope.namespace.type(last.arguments[0])
    found = None if scope.variable(last.name) else scope.namespace.found(callee)
    return found if isinstance(found, CppType) else None


def _item_sample(scope: Scope, owner: Node) -> Any:
    """Of a vector, an optional or a pointer. It need not have an item, since its guard is often why it is not taken."""
    operand = _sample(scope, owner)
    if operand is UNSET:
        return None
    value, own = loaded(operand), type_of(operand)
    if isinstance(value, Vector):
        is_lvalue = any(roots_of(item) for _, item in value.own) if value.is_view else _is_lvalue(operand)
        return _of_type(item_type_of(value), is_lvalue)
    if own.category in (Category.OPTIONAL, Category.POINTER):
        return _of_type(own.item, own.category is Category.POINTER or _is_lvalue(operand))
    return None


def _arithmetic_sample(scope: Scope, node: Node) -> Any:
    sign = WORDS.get(node.operator, node.operator)
    names = ("argument",) if "argument" in node.fields else ("left",) if sign in ("<<", ">>") else ("left", "right")
    if sign in _TESTS:
        return FALSE
    samples = (_sample(scope, node[name]) for name in names)
    numbers = [None if each is UNSET else loaded(each) for each in samples]
    # The operators of an enum may give that enum.
    whole = [own for each in numbers if (own := as_integer(each)) and not own.may_be_wider]
    if len(whole) < len(names) or all(type_of(each).category is Category.ENUM for each in numbers):
        return None
    return common_kind(whole[0], whole[-1]).of(0)


def _sample_by_form(scope: Scope, node: Node) -> Any:
    """None if only running it can tell."""
    callee = node.fields.get("function", node)
    match node.type:
        case "cast_expression":
            return _of_type(scope.namespace.type(node["type"]))
        case "unary_expression" | "binary_expression":
            return _arithmetic_sample(scope, node)
        case "subscript_expression":
            return _item_sample(scope, node["argument"])
        case "pointer_expression" if node.operator == "*":
            return _item_sample(scope, node["argument"])
        case "comma_expression":
            return _sample(scope, node["right"])
        case "assignment_expression":
            return _sample(scope, node["left"])
        case "update_expression":
            target = _sample(scope, node["argument"])
            return target if node.text.startswith(node.operator) else loaded(target)
        case "conditional_expression":
            first, second = (_sample(scope, node[name]) for name in ("consequence", "alternative"))
            return first if _are_lvalues_of_one_type(first, second) else in_common_type(loaded(first), loaded(second))
        case "call_expression" if callee.type == "field_expression":
            is_item = callee.operator == "." and callee["field"].text in ("front", "back", "at", "value")
            return _item_sample(scope, callee["argument"]) if is_item else None
        case "call_expression" if re.fullmatch(r"std::get<\d>", callee.text):
            whole = _sample(scope, node["arguments"].children[0])
            return member_of(whole, int(callee.text[-2]))
        case "call_expression":
            return _of_type(_cast_to(scope, callee))
    return None


def _is_predicate(node: Node) -> bool:
    """A call that has no source, or needs the IR, and whose name says by LLVM's conventions that it gives a `bool`."""
    callee = node.fields.get("function") if node.type == "call_expression" else None
    return callee is not None and bool(_PREDICATE.search(callee.fields.get("field", callee).text))


def _sample(scope: Scope, node: Node) -> Any:
    """Something of its type, which is an lvalue if it is one. `UNSET` if the type is not known."""
    try:
        if (operand := _sample_by_form(scope, node := _bare(node))) is not None:
            return operand
        operand = scope.operand(node)
        value = _of_type(own) if (own := type_of(operand)).category is Category.INTEGER else loaded(operand)
        return Cell(value, own) if _is_lvalue(operand) else value
    except (MemoryError, RecursionError):
        raise
    except (Exception, PathEnds):
        return FALSE if _is_predicate(node) else UNSET


def sample(scope: Scope, node: Node) -> Any:
    """Of an expression that is not taken. Working it out leaves no trace."""
    own = machine()
    if own.only_types:
        return _sample(scope, node)
    store, reads, writes = own.store, len(own.reads), len(own.writes)
    own.store, own.only_types, own.sampled_depth = dict(store), True, own.depth
    try:
        with resumed(current().continued(None)), entered(ir_context().aside()), only_if(FALSE), merging():
            return _sample(scope, node)
    finally:
        own.store, own.only_types = store, False
        del own.reads[reads:], own.writes[writes:]


def _alone(scope: Scope, taken: Any, skipped: Node) -> Any:
    """No input takes the other arm, or all that do crash there."""
    is_candidate = _is_lvalue(taken) and _bare(skipped).type in _MAY_BE_LVALUES
    other = sample(scope, skipped) if is_candidate else UNSET
    if _are_lvalues_of_one_type(taken, other):
        return taken
    value = loaded(taken)
    if not is_candidate and (as_integer(value) is not None or (isinstance(value, Maybe) and value.item is AUTO)):
        other = sample(scope, skipped)
    return in_common_type(value, other if other is UNSET else loaded(other))


@expression("conditional_expression")
def _conditional(scope: Scope, node: Node) -> Any:
    condition, arms = relative(truth(scope.operand(node["condition"]))), (node["consequence"], node["alternative"])
    scope.note(node["condition"], condition)
    taken: dict[int, Any] = {}

    def run(number: int) -> None:
        operand = scope.operand(arms[number])
        taken[number] = operand if _is_lvalue(operand) else loaded(operand)

    with merging():
        choose(condition, partial(run, 0), partial(run, 1))
        if len(taken) == 1:
            ((number, operand),) = taken.items()
            return _alone(scope, operand, arms[1 - number])
        if _are_lvalues_of_one_type(first := taken[0], second := taken[1]):
            return OneOf([(condition, first), (~condition, second)], first.type if first.type == second.type else AUTO)
        return choose(relative(condition), partial(loaded, first), partial(loaded, second), in_common_type)

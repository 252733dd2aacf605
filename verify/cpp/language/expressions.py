"""Literals, names and operators."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

from verify.base.errors import Unsupported
from verify.cpp.api import operators, overloads
from verify.cpp.api.building import ResultTypes
from verify.cpp.api.conversions import assigned, converted, truth
from verify.cpp.api.host_floats import at_precision
from verify.cpp.api.ir_handles import Body, OperationState, OpOperand, Region
from verify.cpp.language import conditionals
from verify.cpp.language.calls import call_function, call_method, session
from verify.cpp.language.construction import construct, default_initialiser
from verify.cpp.language.functions import best, candidate
from verify.cpp.language.namespaces import Found, Functions, Named, Namespace, value_of
from verify.cpp.language.scopes import Scope, expression, unsequenced
from verify.cpp.source.declarations import Declaration
from verify.cpp.source.syntax import WORDS, Node
from verify.cpp.values import integers
from verify.cpp.values.conditions import relative
from verify.cpp.values.cpp_types import AUTO, VOID, Category, Constant
from verify.cpp.values.enums import Case, SourceEnum
from verify.cpp.values.flow import choose
from verify.cpp.values.machine import Cell, ReadOnly, Reference, loaded, machine, merging, roots_of
from verify.cpp.values.merging import presence
from verify.cpp.values.objects import Braces, Function, Opaque, Pointer, Struct, member_of
from verify.cpp.values.vectors import Vector
from verify.ir.ssa import Operation
from verify.smt.terms.values import FALSE, TRUE, boolean

# Importing it adds `?:` to the table of expressions.
__all__ = ["conditionals", "named_value", "own_field", "subject_of"]

_LITERALS = {"true": TRUE, "false": FALSE, "null": None}
_PARTS_OF_THE_IR = (Operation, OpOperand, Body, Region)
_PAIR = {"first": 0, "second": 1}


@cache
def _number(text: str) -> Any:
    if (whole := integers.literal(text)) is not None:
        return whole
    found = re.fullmatch(r"((?=.*[.e])[\d.]+(?:e[+-]?\d+)?)(f?)", text.lower())
    try:
        number = float(found[1] if found else "")
    except ValueError:
        raise Unsupported("this literal has no model") from None
    return at_precision(number, single=bool(found and found[2]))


@expression("number_literal")
def _signed_number(_: Scope, node: Node) -> Any:
    """The parser takes a sign for a part of the literal."""
    text = node.text
    return operators.unary(text[0], _number(text[1:])) if text[0] in "+-" else _number(text)


expression(*_LITERALS)(lambda _, node: _LITERALS[node.type])
expression("string_literal")(lambda _, node: node.text)
expression("char_literal", "raw_string_literal")(lambda *_: Opaque.TEXT)
expression("parenthesized_expression")(lambda scope, node: scope.operand(node.children[0]))


@expression("concatenated_string")
def _adjacent_strings(_: Scope, node: Node) -> Any:
    if any(each.type != "string_literal" or not each.text.startswith('"') for each in node.children):
        return Opaque.TEXT
    return f'"{"".join(each.text[1:-1] for each in node.children)}"'


def _snapshot(operand: Any) -> Any:
    return ReadOnly(loaded(operand), operand.type) if isinstance(operand, Reference) else operand


@expression("initializer_list")
def _list(scope: Scope, node: Node) -> Braces:
    """It is worked out in order, so a later item must not change an earlier one. An item may also bind a reference."""
    writes, items = machine().writes, []
    for each in node.children:
        items.append((operand := scope.operand(each), _snapshot(operand), len(writes)))
    return Braces(
        tuple(
            operand if (roots := roots_of(operand)) and set(roots).isdisjoint(writes[first:]) else earlier
            for operand, earlier, first in items
        )
    )


def named_value(found: Found, name: str) -> Any:
    if isinstance(found, Constant):
        return value_of(found)
    if isinstance(found, Functions):
        return Function(lambda *arguments: call_function(found, arguments)) if is_callable(found) else _unknown(name)
    if not isinstance(found, Named):
        raise Unsupported(f"{name} is no value")
    if found.declaration is None:
        return found.value
    declaration, namespace = found.declaration
    assert declaration.declarator is not None
    node = declaration.declarator.fields.get("value") or default_initialiser(declaration)
    if node is None or declaration.node.keywords.isdisjoint(("const", "constexpr")) or node.type == "argument_list":
        raise Unsupported(f"the variable {name} outlives a run, and has a model only if it is a constant")
    return converted(
        namespace.program.evaluated(node, namespace), namespace.type(declaration.node["type"], declaration.declarator)
    )


def is_callable(functions: Functions) -> bool:
    own = session()
    is_known = functions.name in own.natives or functions.name in own.shipped or overloads.is_declared(functions.name)
    return is_known or bool(functions.declarations) or functions.owner is not None


def _unknown(name: str) -> Any:
    raise Unsupported(f"{name} has no model")


def own_field(scope: Scope, name: str) -> Any:
    """Of `this`. None if it has no such field."""
    this = scope.frame.this
    if not isinstance(this, Reference) or not isinstance(value := this.get(), Struct) or name not in value.fields:
        return None
    return _field_of(this, value, name)


def _field_of(subject: Any, value: Struct, name: str) -> Any:
    if value.type.category is Category.TUPLE and name in _PAIR:
        return member_of(subject, _PAIR[name], (*value.type.arguments, AUTO, AUTO)[_PAIR[name]])
    if name not in value.fields:
        raise Unsupported(f"the field {name} of {value.type} has no model")
    return member_of(subject, name, value.type.definition.field_type(name))


@expression("identifier")
def _identifier(scope: Scope, node: Node) -> Any:
    if (variable := scope.variable(name := node.text)) is None:
        variable = own_field(scope, name)
    return _qualified(scope, node) if variable is None else variable


@expression("qualified_identifier", "template_function", "type_identifier", "template_type")
def _qualified(scope: Scope, node: Node) -> Any:
    return named_value(scope.namespace.found(node), "".join(node.text.split()))


@expression("this")
def _this(scope: Scope, _: Node) -> Any:
    if (this := scope.frame.this) is None:
        raise Unsupported("there is no `this` here")
    return Pointer(this) if isinstance(this, Reference) else this


def subject_of(scope: Scope, node: Node) -> Any:
    """What stands before the `.` or `->`."""
    subject = scope.operand(node["argument"])
    if node.operator == "->" and _is_object(loaded(subject)):
        subject = call_method(subject, "operator->", None, [])
    return operators.dereferenced(subject) if node.operator == "->" else subject


@expression("field_expression")
def _field(scope: Scope, node: Node) -> Any:
    subject, name = subject_of(scope, node), node["field"].text
    if isinstance(value := loaded(subject), Struct):
        return _field_of(subject, value, name)
    if isinstance(value, OperationState) and name in ("location", "name", "regions"):
        return Vector.of(value.regions) if name == "regions" else Opaque.LOCATION if name == "location" else Opaque.TEXT
    if isinstance(value, OperationState) and name == "types":
        return ResultTypes(value)
    raise Unsupported(f"the field {name} has no model")


def _is_object(value: Any) -> bool:
    return isinstance(value, Struct) and value.type.category is Category.RECORD


def _may_take_an_enum(declaration: Declaration, around: Namespace) -> bool:
    types = candidate(declaration, around.of(declaration)).types if declaration.template is None else [AUTO]
    return any(each.category is not Category.RECORD for each in types)


def _has_operator(scope: Scope, sign: str, *operands: Any) -> bool:
    """Whether the source has one of its own for some enum among them."""
    enums = [
        own.enum for each in operands if isinstance(own := loaded(each), Case) and isinstance(own.enum, SourceEnum)
    ]
    places = [(), *(tuple(enum.name.split("::")[:-1]) for enum in enums)]
    found = scope.namespace.among(places, f"operator{sign}", None) if enums else None
    listed = found.declarations if isinstance(found, Functions) else ()
    function = best([each for each in listed if _may_take_an_enum(*each)], None, operands)
    return function is not None and any(each.category is Category.ENUM for each in function.types)


def _binary(scope: Scope, sign: str, left: Any, right: Any) -> Any:
    a, b = loaded(left), loaded(right)
    if _is_object(a) and a.type.definition.members(f"operator{sign}"):
        return call_method(left, f"operator{sign}", None, [right])
    if _is_object(a) or _is_object(b) or _has_operator(scope, sign, left, right):
        return call_function(Functions(f"operator{sign}"), [left, right], scope.namespace)
    if sign in ("==", "!=") and all(isinstance(each, Pointer) and isinstance(each.target, Cell) for each in (a, b)):
        return boolean((a.target is b.target) == (sign == "=="))
    return operators.binary(sign, a, b)


@expression("unary_expression", "pointer_expression")
def _unary(scope: Scope, node: Node) -> Any:
    sign, operand = WORDS.get(node.operator, node.operator), scope.operand(node["argument"])
    if sign == "&":
        if isinstance(operand, Reference) and not isinstance(presence(operand.get())[1], _PARTS_OF_THE_IR[1:]):
            # An op is passed on as an `Operation &`, whose address is the op. That of a handle has no use in a fold.
            return loaded(operand) if isinstance(operand.get(), Operation) else Pointer(operand)
        if not isinstance(value := loaded(operand), _PARTS_OF_THE_IR):
            raise Unsupported("only a variable has an address")
        return value
    if _is_object(value := loaded(operand)) and (sign != "!" or value.type.definition.members("operator!")):
        return call_method(operand, f"operator{sign}", None, [])
    if _has_operator(scope, sign, operand):
        return call_function(Functions(f"operator{sign}"), [operand], scope.namespace)
    return operators.dereferenced(operand) if sign == "*" else operators.unary(sign, value)


@expression("binary_expression")
def _binary_expression(scope: Scope, node: Node) -> Any:
    sign = WORDS.get(node.operator, node.operator)
    if sign in ("<<", ">>"):
        return _binary(scope, sign, scope.value(node["left"]), scope.operand(node["right"]))
    if sign not in ("&&", "||"):
        return _binary(scope, sign, *unsequenced(scope, (node["left"], node["right"])))
    first = scope.value(node["left"])
    if _is_object(first) and first.type.definition.members(f"operator{sign}"):
        raise Unsupported(f"a `{sign}` of a class's own has no model")
    left = relative(truth(first))
    with merging():
        if sign == "&&":
            return choose(left, lambda: truth(scope.operand(node["right"])), lambda: FALSE)
        return choose(left, lambda: TRUE, lambda: truth(scope.operand(node["right"])))


def _store(target: Any, value: Any) -> Any:
    if isinstance(target, Reference):
        target.set(assigned(value, target))
    elif (
        isinstance(target, Struct)
        and isinstance(given := loaded(value), Struct)
        and target.type.category is Category.TUPLE
    ):
        for own, item in zip(target.fields.values(), list(map(loaded, given.fields.values())), strict=True):
            _store(own, item)
    elif target is not Opaque.IGNORE:
        raise Unsupported("this cannot be written")
    return target


@expression("assignment_expression")
def _assignment(scope: Scope, node: Node) -> Any:
    # The right side is worked out first.
    value = scope.operand(node["right"])
    if node["left"].type != "identifier" and not isinstance(loaded(value), Vector):
        value = _snapshot(value)
    target, sign = scope.operand(node["left"]), node.operator[:-1]
    if sign and _is_object(loaded(target)):
        return call_method(target, f"operator{sign}=", None, [value])
    if sign and _has_operator(scope, f"{sign}=", target, value):
        return call_function(Functions(f"operator{sign}="), [target, value], scope.namespace)
    return _store(target, _binary(scope, sign, target, value) if sign else value)


@expression("update_expression")
def _update(scope: Scope, node: Node) -> Any:
    target, sign = scope.operand(node["argument"]), node.operator
    before = loaded(target)
    _store(target, operators.binary(sign[0], before, integers.INT.of(1)))
    return target if node.text.startswith(sign) else before


@expression("comma_expression")
def _comma(scope: Scope, node: Node) -> Any:
    scope.operand(node["left"])
    return scope.operand(node["right"])


@expression("cast_expression")
def _cast(scope: Scope, node: Node) -> Any:
    target, operand = scope.namespace.type(node["type"]), scope.operand(node["value"])
    return None if target is VOID else converted(operand, target, is_explicit=True)


@expression("subscript_expression")
def _subscript(scope: Scope, node: Node) -> Any:
    subject = scope.operand(node["argument"])
    return call_method(subject, "[]", None, [scope.value(each) for each in node["indices"].children])


@expression("compound_literal_expression")
def _braced(scope: Scope, node: Node) -> Any:
    return construct(scope.namespace.type(node["type"]), scope.operand(node["value"]).items, is_braced=True)

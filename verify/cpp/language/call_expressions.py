"""Calls and lambdas."""

from __future__ import annotations

from typing import Any

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.cpp.api.conversions import converted, truth
from verify.cpp.language import calls
from verify.cpp.language.construction import construct
from verify.cpp.language.expressions import named_value, own_field, subject_of
from verify.cpp.language.functions import (
    evaluated_once,
    parameters_in,
    pass_arguments,
    run_body,
    sample_result,
    trailing_result,
)
from verify.cpp.language.namespaces import Functions
from verify.cpp.language.scopes import Frame, Scope, expression, unsequenced
from verify.cpp.source.names import CALLEE_NAMES, name_of
from verify.cpp.source.syntax import EMPTY_BRACES, Node
from verify.cpp.values.conditions import relative
from verify.cpp.values.cpp_types import AUTO, VOID, CppType
from verify.cpp.values.flow import choose
from verify.cpp.values.machine import Cell, loaded, machine, merging
from verify.cpp.values.objects import Braces, Function
from verify.ir.ssa import workspace
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import TRUE, unknown_bool


def _assert(scope: Scope, test: Node) -> None:
    own = machine()
    first_new, writes, created = own.cells, len(own.writes), len(workspace().inserted)
    # A release build does not evaluate it, so the code after it is checked on the inputs that break it too.
    is_evaluated = ~unknown_bool(Key("assertions are left out"))
    with merging():
        holds = relative(choose(is_evaluated, lambda: relative(truth(scope.operand(test))), lambda: TRUE))
    # Such code means one thing in a build with assertions, and another without.
    if any(cell.serial <= first_new for cell in own.writes[writes:]) or len(workspace().inserted) != created:
        raise Unsupported("an assertion that changes something has no model, since a release build leaves it out")
    require(holds, "an assertion must hold", latent=True)


def _call_by_name(scope: Scope, callee: Node, listed: list[Node]) -> Any:
    name, namespace, frame = name_of(callee), scope.namespace, scope.frame
    last, is_plain = name.parts[-1], len(name.parts) == 1 and not name.is_global
    if is_plain and (variable := scope.variable(last.name) or own_field(scope, last.name)) is not None:
        if last.arguments is not None:
            raise Unsupported(f"`{last.name}` is a variable, and is called as a template")
        arguments = unsequenced(scope, listed)
        if machine().only_types and isinstance(function := loaded(variable), Function):
            return function.call(*arguments)
        return calls.call_value(variable, arguments)
    if last.name == "assert" and len(listed) == 1:
        return _assert(scope, listed[0])
    if last.name == EMPTY_BRACES:
        return Braces(())
    if last.name == "static_cast" and last.arguments and len(listed) == 1:
        target, operand = namespace.type(last.arguments[0]), scope.operand(listed[0])
        return None if target is VOID else converted(operand, target, is_explicit=True)
    owner = namespace.owner
    if is_plain and owner is not None and owner.is_generated and calls.has_method(owner, frame.this, last.name):
        templates, arguments = namespace.arguments(last.arguments), unsequenced(scope, listed)
        if frame.this is None or last.name == "build":
            return calls.call_static(owner, last.name, templates, evaluated_once(arguments), frame)
        return calls.call_method(frame.this, last.name, templates, arguments, frame)
    found, arguments = namespace.found(callee), unsequenced(scope, listed)
    if isinstance(found, CppType):
        return construct(found, arguments)
    if isinstance(found, Functions):
        return calls.call_function(found, arguments, namespace if is_plain else None, frame)
    return calls.call_value(named_value(found, str(name)), arguments)


@expression("call_expression")
def _call(scope: Scope, node: Node) -> Any:
    callee, listed = node["function"], node["arguments"].children
    if callee.type == "field_expression":
        subject, name = subject_of(scope, callee), name_of(callee["field"])
        if len(name.parts) > 1:
            raise Unsupported("a method that is called by a qualified name has no model")
        templates = scope.namespace.arguments(name.parts[0].arguments)
        return calls.call_method(subject, name.path[0], templates, unsequenced(scope, listed), scope.frame)
    # `(T)(x)` is a cast, and `(f)(x)` a call.
    if callee.type == "parenthesized_expression" and callee.children[0].type in CALLEE_NAMES:
        callee = callee.children[0]
    if callee.type in CALLEE_NAMES:
        return _call_by_name(scope, callee, listed)
    return calls.call_value(scope.operand(callee), unsequenced(scope, listed))


def _captured(scope: Scope, node: Node) -> dict[str, Any]:
    """The variables that it has copies of."""
    captures, copies = node["captures"], dict[str, Any]()
    written = [each.strip() for each in captures.text[1:-1].split(",")]
    if "*this" in ("".join(each.split()) for each in written):
        raise Unsupported("a copy of `*this` has no model")
    shared = {each.lstrip("& ") for each in written if each.startswith("&")}
    for each in (own for own in captures.children if own.type == "lambda_capture_initializer"):
        name, operand = each["left"].text, scope.operand(each["right"])
        copies[name] = operand if "&" in each.keywords else Cell(loaded(operand), AUTO, name)
    listed = (each.text for each in captures.children if each.type == "identifier")
    for name in node["body"].words if "=" in written else listed:
        if name not in shared and name not in copies and (variable := scope.variable(name)) is not None:
            copies[name] = Cell(variable.get(), variable.type, name)
    return copies


@expression("lambda_expression")
def _lambda(scope: Scope, node: Node) -> Function:
    declarator, namespace, outer = node.fields.get("declarator"), scope.namespace, scope.frame
    if "template_parameters" in node.fields or (declarator and "mutable" in declarator.keywords):
        raise Unsupported("a lambda that is `mutable` or a template has no model")
    trailing = declarator.child("trailing_return_type") if declarator else None
    result, gives_reference = trailing_result(trailing, namespace) if trailing else (AUTO, False)
    parameters = parameters_in(declarator["parameters"].children if declarator else (), namespace)
    closure = scope.inner()
    closure.variables = _captured(scope, node)
    # A variable that is declared later in the same block must not hide what the lambda has seen.
    closure.variables |= {
        name: own for name in node["body"].words - closure.variables.keys() if (own := scope.variable(name))
    }
    closure.outer = None

    def call(*arguments: Any) -> Any:
        if machine().only_types and result is not AUTO:
            return sample_result(result, gives_reference)
        defaults = [scope.operand(each.default) for each in parameters[len(arguments) :] if each.default]
        if len(parameters) != len(arguments) + len(defaults):
            raise Unsupported(f"it takes {len(parameters)} arguments, and gets {len(arguments)}")
        inner = Scope(namespace, Frame(result, gives_reference, outer.this, outer.file, outer.quotes), closure)
        pass_arguments(inner, parameters, [*evaluated_once(arguments), *defaults])
        return run_body(inner, node["body"], "a lambda", merges=True)[0]

    return Function(call, tuple(each.type for each in parameters))

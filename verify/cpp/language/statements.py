"""Blocks, declarations, branches and jumps."""

from __future__ import annotations

from functools import cache, partial
from typing import Any

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.cpp.api.conversions import converted, truth
from verify.cpp.api.edits import here
from verify.cpp.api.operators import equal
from verify.cpp.language.construction import construct, uninitialised
from verify.cpp.language.expressions import own_field
from verify.cpp.language.functions import payload
from verify.cpp.language.scopes import Scope, statement, unsequenced
from verify.cpp.language.variables import Passing, declare, passing_of
from verify.cpp.source.syntax import Node
from verify.cpp.values.cpp_types import VOID, Category, CppType
from verify.cpp.values.flow import Exits, Flow, Jump, branch, decided, leave, rejoined
from verify.cpp.values.integers import Integer
from verify.cpp.values.machine import Reference, loaded
from verify.cpp.values.vectors import Vector
from verify.smt.terms.values import Bool, any_of


def run_all(scope: Scope, nodes: list[Node]) -> Exits:
    flow = Flow()
    for node in nodes:
        if not flow.step(partial(scope.run, node)):
            break
    return flow.exits()


@statement("compound_statement")
def _block(scope: Scope, node: Node) -> Exits:
    inner = scope.inner()
    return inner.closed(run_all(inner, node.children))


def run_nested(scope: Scope, node: Node) -> Exits:
    """A statement that is a scope of its own, with or without braces."""
    if node.type != "declaration":
        return scope.run(node)
    inner = scope.inner()
    return inner.closed(inner.run(node))


def _array(scope: Scope, declarator: Node, type_: CppType, given: Any) -> Any:
    array: Vector = converted(given, type_)
    size = declarator.fields.get("size")
    if declarator["declarator"].type != "identifier" or (size and not equal(scope.value(size), Integer(array.size))):
        raise Unsupported("an array has a model only if all its items are listed")
    return array


def _initial(scope: Scope, type_: CppType, initialiser: Node | None, passing: Passing) -> Any:
    if initialiser is None:
        return uninitialised(type_)
    if initialiser.type == "initializer_list" and type_.category is Category.MODELLED:
        return construct(type_, [scope.operand(initialiser)])
    if initialiser.type != "argument_list":
        return scope.operand(initialiser)
    arguments = unsequenced(scope, initialiser.children)
    return arguments[0] if passing is not Passing.COPY and len(arguments) == 1 else construct(type_, arguments)


def _is_constant(scope: Scope, node: Node) -> bool:
    """A static variable keeps what its first run gave it, so that must not depend on the run."""
    reads_a_variable = any(scope.variable(word) or own_field(scope, word) for word in node.words)
    return "constexpr" in node.keywords or ("const" in node.keywords and not reads_a_variable)


def declared(scope: Scope, node: Node) -> Any:
    """Gives the last variable, which is what a condition tests."""
    if node.keywords & {"static", "thread_local", "extern"} and not _is_constant(scope, node):
        raise Unsupported("a static variable has a model only if it is a constant")
    for declarator in node.each("declarator"):
        inner, initialiser = declarator, node.fields.get("value")
        if declarator.type == "init_declarator":
            inner, initialiser = declarator["declarator"], declarator["value"]
        type_, passing = scope.namespace.type(node["type"], inner), passing_of(node, inner)
        given = _initial(scope, type_, initialiser, passing)
        if inner.type == "array_declarator":
            given = _array(scope, inner, type_, given if initialiser else None)
        variable = declare(scope, inner, type_, passing, given)
    return variable


@statement("declaration")
def _declaration(scope: Scope, node: Node) -> None:
    declared(scope, node)


@statement("expression_statement")
def _expression(scope: Scope, node: Node) -> None:
    for each in node.children:
        scope.operand(each)


@statement("using_declaration", "alias_declaration", "type_definition")
def _using(scope: Scope, node: Node) -> None:
    scope.namespace = scope.namespace.after(node)


statement("static_assert_declaration")(lambda *_: None)
statement("attributed_statement")(lambda scope, node: scope.run(node.children[-1]))
statement("break_statement")(lambda *_: leave(Jump.BREAK))
statement("continue_statement")(lambda *_: leave(Jump.CONTINUE))


@statement("return_statement")
def _return(scope: Scope, node: Node) -> Exits:
    frame, place = scope.frame, here()
    if not node.children:
        return leave(Jump.RETURN)
    operand = scope.operand(node.children[0])
    if frame.result is VOID or (frame.gives_reference and isinstance(operand, Reference)):
        return leave(Jump.RETURN, None if frame.result is VOID else operand, None if frame.result is VOID else place)
    value = converted(operand, frame.result)
    _, place = frame.made.get(id(own), (None, place)) if (own := payload(value)) is not None else (None, place)
    return leave(Jump.RETURN, value, place)


def tested(scope: Scope, clause: Node) -> tuple[Node, Any]:
    """What the parentheses of an `if`, a `while` or a `switch` test, and its value. They may declare variables."""
    for each in clause.fields["initializer"].children if "initializer" in clause.fields else ():
        scope.run(each)
    test = clause["value"]
    return test, loaded(declared(scope, test) if test.type == "declaration" else scope.operand(test))


@statement("if_statement")
def _if(scope: Scope, node: Node) -> Exits:
    inner = scope.inner()
    test, value = tested(inner, node["condition"])
    condition, alternative = decided(asked := truth(value)), node.fields.get("alternative")
    if "constexpr" not in node.keywords:
        scope.note(test, condition)
        if condition.is_constant:
            ir_context().note_test(asked, test.text, bool(condition))
    then = partial(run_nested, inner, node["consequence"])
    return inner.closed(
        branch(condition, then, lambda: run_nested(inner, alternative.children[-1]) if alternative else None)
    )


@cache
def _has_label(node: Node) -> bool:
    return node.type == "case_statement" or (node.type != "switch_statement" and any(map(_has_label, node.children)))


@statement("switch_statement")
def _switch(scope: Scope, node: Node) -> Exits:
    inner = scope.inner()
    test, value = tested(inner, node["condition"])
    # The labels of each place at which it can start. The default has none.
    entries: dict[int, list[Node]] = {}
    body, default = list[Node](), None
    for case in node["body"].children:
        if case.type != "case_statement":
            raise Unsupported("a statement of a switch that no label comes before has no model")
        if (label := case.fields.get("value")) is None:
            default = len(body)
        else:
            entries.setdefault(len(body), []).append(label)
        body += [each for each in case.children if each is not label]
    if any(map(_has_label, body)):
        raise Unsupported("a label inside a statement of a switch has no model")

    def run_from(start: int) -> Exits:
        block = inner.inner()
        # A variable whose declaration is jumped over is there all the same.
        for each in (own for own in body[:start] if own.type == "declaration"):
            declared(block, each)
        return block.closed(run_all(block, body[start:]))

    def chain(rest: list[int]) -> Exits:
        if not rest:
            return None if default is None else run_from(default)
        matches: list[Bool] = [equal(value, inner.value(label)) for label in entries[rest[0]]]
        condition = decided(any_of(matches))
        for label, own in zip(entries[rest[0]], matches, strict=True):
            if own.is_constant and own:
                scope.note(label, own, f"{test.text} == ".replace("{", "{{").replace("}", "}}") + "{}")
        return branch(condition, partial(run_from, rest[0]), partial(chain, rest[1:]))

    exits = chain([start for start in entries if start != default])
    return inner.closed(exits and rejoined(exits, Jump.BREAK))

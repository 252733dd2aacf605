"""A guard for a fault in C++: where in the function it goes, and how it reads there."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from attrs import evolve

from verify.base.context import ir_context
from verify.base.errors import Location
from verify.cpp.api.edits import edits
from verify.cpp.source.declarations import Declaration
from verify.cpp.source.syntax import Node, innermost_declarator
from verify.cpp.values.machine import machine
from verify.frontends.rules.results import Counterexample, Suggestion
from verify.frontends.rules.variant import Subject
from verify.prove.confirmation import ConcreteRun
from verify.smt.terms.paths import Step, StepKind, current
from verify.smt.terms.values import given

_DECLARATION = re.compile(r"^(?:auto|Type) (\w+) = (.*);\n", re.MULTILINE)
_HOLD_STATEMENTS = ("compound_statement", "case_statement")


def _can_decline_here() -> bool:
    """In the entry point itself, outside its loops, and before any change to the IR."""
    own = edits()
    return len(ir_context().calls) == 1 and not (machine().merges or own.created or own.changed_at or own.replaced_at)


def _with_function(subject: Subject, function: Any) -> Subject:
    return evolve(subject, rule=evolve(subject.rule, function=function), bounds={})


def last_chance(subject: Subject, fault: Counterexample) -> Node | None:
    """The last statement on the way to `fault` before which the function can still decline."""
    met: list[Node] = []

    def note(statement: Any) -> None:
        is_whole = statement.type != "compound_statement" and statement.text.endswith((";", "}"))
        met.extend([statement] * (is_whole and _can_decline_here()))

    def function(*arguments: Any) -> Any:
        met.clear()
        ir_context().before_statement = note
        return subject.rule.function(*arguments)

    ConcreteRun(_with_function(subject, function).variant(), fault.model, subject.rule.releases[0], compares=False)
    # What is returned may have been made some statements earlier.
    site = fault.calls[1].site if len(fault.calls) > 1 else fault.site
    return next((each for each in reversed(met) if site is None or each.line <= site.line), None)


def past(subject: Subject, statement: Node) -> Subject:
    """The rule on the inputs that reach `statement`. Faults before it are not for this guard to mend."""

    def function(*arguments: Any) -> Any:
        steps, reached = current().steps, list[int]()
        ir_context().before_statement = lambda met: reached.append(len(steps)) if met is statement else None
        try:
            outcome = subject.rule.function(*arguments)
        finally:
            for number, step in enumerate(steps[: min(reached, default=len(steps))]):
                steps[number] = Step(StepKind.GIVEN, step.condition) if step.kind is StepKind.CHECK else step
        given(bool(reached))
        return outcome

    return _with_function(subject, function)


def _way_to(node: Node, statement: Node) -> list[Node]:
    """The nodes around `statement`, the outermost first."""
    inner = [each for each in node.children if each.place <= statement.place][-1]
    return [node] if inner is statement else [node, *_way_to(inner, statement)]


def _plain(text: str) -> str:
    """Without what may be spelled in several ways."""
    return re.sub(r"\s|\btemplate\b|\w+::|(?:->|\.|\b)getResult\(0?\)(?=\.getType)", "", text).lstrip(".")


def _locals(body: Node, statement: Node) -> Iterator[tuple[str, str]]:
    """The variables that it can see and that keep their first value, each after the text of that."""
    for around in _way_to(body, statement):
        condition = around.fields.get("condition")
        listed = (*around.children, *(condition.children if condition else ()))
        for each in (own for own in listed if own.type == "declaration" and own.place < statement.place):
            declarator = each["declarator"]
            name, value = (
                innermost_declarator(declarator).text,
                declarator.fields.get("value") or each.fields.get("value"),
            )
            if value is not None and len(re.findall(rf"\b{re.escape(name)}\s*=(?!=)", body.text)) == 1:
                yield _plain(value.text), name


def _in_own_names(text: str, function: Declaration, statement: Node) -> str:
    if function.name == "fold":
        text = text.replace("op->getResult(0)", "getResult()") if len(function.parameters) == 1 else text
        text = re.sub(r"\bop\b", "(*this)", re.sub(r"\bop\.", "", re.sub(r"\bop->", "getOperation()->", text)))
        text = text.replace("return {};", "return failure();") if len(function.parameters) > 1 else text
    else:
        text = re.sub(r"\bop\b", innermost_declarator(function.parameters[0]["declarator"]).text, text)
    known, taken = dict(_locals(function.body, statement)), function.node.words
    for name, _ in _DECLARATION.findall(text):
        found = next(each for each in _DECLARATION.finditer(text) if each[1] == name)
        own = known.get(_plain(found[2]))
        text = text.replace(found[0], "") if own else text
        text = re.sub(rf"\b{name}\b", own or (f"guarded{name[0].upper()}{name[1:]}" if name in taken else name), text)
    return text


def placed(suggestion: Suggestion, function: Declaration, statement: Node) -> Suggestion:
    around = _way_to(function.body, statement)[-1]
    return evolve(
        suggestion,
        cpp=_in_own_names(suggestion.cpp, function, statement),
        drr=None,
        before=Location(function.file.shown, statement.line),
        needs_braces=around.type not in _HOLD_STATEMENTS,
    )

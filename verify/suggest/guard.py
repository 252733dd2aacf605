"""A precondition as clauses of predicates: its value on some IR, and its text."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from types import CodeType
from typing import Any

from attrs import frozen

from verify.base.int64 import DYNAMIC, Int64, is_dynamic, when
from verify.ir.flags import CmpFPredicate, Predicate
from verify.ir.ssa import Operation
from verify.ir.types import integer_type
from verify.model.apfloat import float_constant
from verify.model.matchers import constant_int, is_one, is_zero
from verify.smt.terms.values import TRUE, Bool, any_of, boolean, is_concrete
from verify.suggest.places import Binding
from verify.suggest.vocabulary import Atom

_TYPE_AT_THE_ROOT = re.compile(r"\bop(?:->getResult\((\d+)\)|\.get(\w+)\(\))\.getType\(\)")
_API = {
    each.__name__: each
    for each in (
        CmpFPredicate,
        Predicate,
        constant_int,
        float_constant,
        integer_type,
        is_dynamic,
        is_one,
        is_zero,
        when,
    )
}


@frozen
class Literal:
    """A predicate, or its negation."""

    atom: Atom
    holds: bool


Clause = tuple[Literal, ...]
"""One of them must be true."""


def bindings_of(literals: Iterable[Literal]) -> list[Binding]:
    return list(dict.fromkeys(binding for literal in literals for binding in literal.atom.needs))


def is_about_the_result(clause: Clause) -> bool:
    return any(binding.built is not None for binding in bindings_of(clause))


@cache
def _compiled(python: str) -> CodeType:
    return compile(python, "<guard>", "eval")


def _taken_arm(condition: Bool, then: Callable[[], Any], otherwise: int) -> Any:
    """`when`, for a sample. Our own predicates change nothing, and to make sure of that costs more than they do."""
    return then() if condition else Int64(otherwise)


class Scope:
    """The IR that a guard is evaluated on. It runs the very text that is printed."""

    def __init__(self, root: Operation, replacement: Any = None, new_ops: Sequence[Operation] = ()) -> None:
        self._names: dict[str, Any] = {**_API, "DYNAMIC": DYNAMIC, "op": root}
        if is_concrete():
            self._names["when"] = _taken_arm
        self._built: dict[str, Any] = {op.name: op for op in new_ops} | {"": replacement}

    def _has(self, bindings: Iterable[Binding]) -> bool:
        for binding in bindings:
            if binding.name not in self._names:
                is_built = binding.built is not None
                held = self._built.get(binding.built or "") if is_built else self._evaluate(binding.value.python)
                self._names[binding.name] = held
            if binding.is_op and self._names[binding.name] is None:
                return False
        return True

    def _evaluate(self, python: str) -> Any:
        return eval(_compiled(python), self._names)

    def value(self, atom: Atom) -> Bool | None:
        """None if it is about an op that is not there."""
        return boolean(self._evaluate(atom.spelling.python)) if self._has(atom.needs) else None

    def places(self, atom: Atom) -> list[Any] | None:
        """What `atom` is about, or None as for its value."""
        return list(map(self._evaluate, atom.about)) if self._has(atom.needs) else None

    def meets(self, clause: Clause) -> Bool:
        bindings = bindings_of(clause)
        if not self._has(bindings):
            return TRUE
        absent = [~self._names[binding.name].exists for binding in bindings if binding.built]
        values = ((literal, self.value(literal.atom)) for literal in clause)
        return any_of([*absent, *(value == literal.holds for literal, value in values if value is not None)])


def _negated(text: str, word: str, is_plain: bool) -> str:
    if re.fullmatch(r"[\w.()>-]+ == [\w.():>-]+", text):
        return text.replace(" == ", " != ")
    return f"{word}{text}" if is_plain else f"{word}({text})"


def _is_plain(text: str) -> bool:
    """Whether it has no operator outside its brackets."""
    while (shorter := re.sub(r"\([^()]*\)", "", text)) != text:
        text = shorter
    return " " not in text


def _refusal(clause: Clause, language: str, tests_ops: bool = True) -> str:
    """The condition under which `clause` is not met."""
    negation, conjunction = ("not ", " and ") if language == "python" else ("!", " && ")
    parts = [each.name for each in bindings_of(clause) if tests_ops and each.is_op and each.built is None]
    for literal in clause:
        text = getattr(literal.atom.spelling, language)
        parts.append(_negated(text, negation, _is_plain(text)) if literal.holds else text)
    return conjunction.join(parts)


def _all_bindings(clauses: Sequence[Clause]) -> list[Binding]:
    return bindings_of(literal for clause in clauses for literal in clause)


def _note(clauses: Sequence[Clause], mark: str) -> list[str]:
    built = [each for each in _all_bindings(clauses) if each.built is not None]
    what = "; ".join(
        f"{each.name} is " + (f"the new {each.built}" if each.built else "what is returned") for each in built
    )
    return [f"{mark} {what}. Work this out before changing any IR."] * bool(built)


def as_python(clauses: Sequence[Clause]) -> str:
    """For the start of the rule."""
    lines = _note(clauses, "#")
    for each in (binding for binding in _all_bindings(clauses) if binding.built is None):
        lines.append(f"{each.name} = " + "".join(f"{op.name} and " for op in each.needs[-1:]) + each.value.python)
    return "\n".join([*lines, *(f"if {_refusal(clause, 'python')}:\n    return None" for clause in clauses)])


def _statements(clauses: Sequence[Clause], failure: str, tests_ops: bool) -> str:
    lines = [f"auto {each.name} = {each.value.cpp};" for each in _all_bindings(clauses) if each.built is None]
    text = "\n".join([*lines, *(f"if ({_refusal(c, 'cpp', tests_ops)})\n  return {failure};" for c in clauses)])
    types = {found[0]: found[1] or found[2] for found in _TYPE_AT_THE_ROOT.finditer(text)}
    for expression, part in reversed(types.items()):
        name = f"result{part}Type" if part.isdigit() else f"{part[0].lower()}{part[1:]}Type"
        text = f"Type {name} = {expression};\n{text.replace(expression, name)}" if text.count(expression) > 1 else text
    return text


def as_cpp(clauses: Sequence[Clause], failure: str) -> str:
    return "\n".join([*_note(clauses, "//"), _statements(clauses, failure, tests_ops=True)])


def as_drr(clauses: Sequence[Clause], root_class: str) -> str | None:
    """None if it speaks of the result. A constraint runs once the whole pattern has matched."""
    if any(map(is_about_the_result, clauses)):
        return None
    body = f"auto op = $0.getDefiningOp<{root_class}>();\n{_statements(clauses, 'false', False)}\nreturn true;"
    return f"def Guard : Constraint<CPred<[{{[&] {{\n{textwrap.indent(body, '  ')}\n}}()}}]>>;"

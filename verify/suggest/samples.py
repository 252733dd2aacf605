"""Concrete inputs of a rule, each known to be faulty or seen to be sound, with the predicates that hold of it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from itertools import takewhile, zip_longest
from typing import Any, TypeVar

from attrs import evolve

from verify.base.errors import RuleError
from verify.base.int64 import Int64
from verify.base.releases import Releases
from verify.base.small_vector import SmallVector
from verify.frontends.rules.variant import Subject
from verify.generate.neighbours import (
    Variation,
    odd_neighbours,
    one_decision_away,
    other_entries,
    other_flags,
    other_numbers,
    plain_neighbours,
)
from verify.ir.mixed import Mixed
from verify.ir.ssa import Operation, workspace
from verify.ir.types import Type
from verify.prove.confirmation import ConcreteRun
from verify.smt.terms.models import Model
from verify.smt.terms.paths import PathEnds
from verify.suggest.guard import Literal, Scope
from verify.suggest.learning import Evidence
from verify.suggest.places import places_of
from verify.suggest.vocabulary import Atom, atoms_of

_NEAR_THE_FIRST, _NEAR_OTHERS = 100, 30

T = TypeVar("T")
Known = dict[tuple[Atom, Hashable], bool | None]
"""The value of each atom, by the look of its places. Samples differ in few things, so most values repeat."""


def replacement_in(outcome: Any) -> Any:
    """The value or attribute that a rule returned, if it returned just one."""
    return outcome.result if isinstance(outcome, Operation) and len(outcome.results) == 1 else outcome


def _or_none(read: Callable[[], T]) -> T | None:
    with suppress(PathEnds, AttributeError, IndexError, RuleError):
        return read()
    return None


def _look(held: Any) -> Hashable:
    """All that a predicate can see of a type or a list. None for anything else, which is then not remembered."""
    if isinstance(held, Type):
        return str(held), held.element.family.term, held.element.width.term, held.may_be_nested
    if isinstance(held, Mixed):
        return held.is_literal.term, held.is_constant.term, held.constant_or_junk.value.term
    if isinstance(held, Int64):
        return held.value.term
    if isinstance(held, list | SmallVector):
        parts = tuple(map(_look, held))
        return None if None in parts else parts
    return None


class _Sample:
    def __init__(self, subject: Subject, dropped: frozenset[str], model: Model, release: str) -> None:
        self._replacement: Any = None
        self._new_ops: list[Operation] = []

        def function(*arguments: Any) -> Any:
            outcome = subject.rule.function(*arguments)
            self._replacement, self._new_ops = replacement_in(outcome), list(workspace().inserted)
            return outcome

        self.run = ConcreteRun(
            evolve(subject, rule=evolve(subject.rule, function=function)).variant(dropped), model, release
        )
        self.is_faulty = self.run.violation is not None
        self._values: list[bool | None] = []

    def atoms(self, has_low_ranks: bool) -> list[Atom]:
        root = self.run.trial.statement.root
        assert root is not None
        with self.run.trial.reopened():
            return list(atoms_of(list(places_of(root, self._replacement, self._new_ops)), has_low_ranks))

    def values(self, atoms: Sequence[Atom], known: Known) -> list[bool | None]:
        """None where an atom says nothing of this input."""
        root = self.run.trial.statement.root
        assert root is not None
        if len(atoms) == len(self._values):
            return self._values
        with self.run.trial.reopened():
            scope = Scope(root, self._replacement, [op for op in self._new_ops if op.exists])
            looks: dict[tuple[str, ...], Hashable] = {}
            for atom in atoms[len(self._values) :]:
                if atom.about not in looks:
                    looks[atom.about] = _or_none(lambda: _look(scope.places(atom)))
                if (key := (atom, looks[atom.about])) not in known or key[1] is None:
                    known[key] = _or_none(lambda: None if (value := scope.value(atom)) is None else bool(value))
                self._values.append(known[key])
        return self._values


class Samples:
    """The inputs that a guard is learnt from."""

    def __init__(self, subject: Subject, dropped: frozenset[str], releases: Releases) -> None:
        self._subject, self._dropped, self._releases = subject, dropped, releases
        self._samples: list[_Sample] = []
        self._atoms: dict[Atom, None] = {}
        self._known: Known = {}

    def add(self, model: Model) -> None:
        """With its neighbours, on a release where it is faulty if there is one."""
        base = Variation(model.values, model.variety)
        own = [_Sample(self._subject, self._dropped, base, release) for release in reversed(self._releases)]
        first = max(own, key=lambda sample: (sample.is_faulty, sample.run.trial.fired))
        limit = _NEAR_OTHERS if self._samples else _NEAR_THE_FIRST
        self._samples.append(first)
        self._atoms.update(dict.fromkeys(first.atoms(self._subject.bounds.get("rank", "any") != "any")))
        kinds = (plain_neighbours, odd_neighbours, one_decision_away, other_entries, other_flags, other_numbers)
        near = (each for group in zip_longest(*(kind(base) for kind in kinds)) for each in group if each)
        distinct: dict[str, Variation] = {}
        for each in takewhile(lambda _: len(distinct) < limit, near):
            if not each.reads_as(base):
                distinct[repr((each.values, each.changed))] = each
        for neighbour in distinct.values():
            self._samples.append(_Sample(self._subject, self._dropped, neighbour, first.run.release))
        self._samples = [each for each in self._samples if each.is_faulty or each.run.trial.fired]

    def evidence(self) -> Evidence:
        """An input that no predicate tells from a faulty one does not count as sound."""
        atoms = list(self._atoms)
        rows: dict[tuple[bool | None, ...], bool] = {}
        for sample in self._samples:
            row = tuple(sample.values(atoms, self._known))
            rows[row] = rows.get(row, False) or sample.is_faulty

        def mask(bits: Sequence[bool]) -> int:
            return sum(bit << place for place, bit in enumerate(bits))

        order = sorted(range(len(atoms)), key=lambda n: any(each.built is not None for each in atoms[n].needs))
        admitted = {
            Literal(atoms[number], holds): mask([row[number] in (holds, None) for row in rows])
            for number in order
            for holds in (True, False)
        }
        return Evidence(admitted, mask(list(rows.values())), mask([not faulty for faulty in rows.values()]))

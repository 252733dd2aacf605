"""Where a campaign's programs come from. They follow from its seed and from what the compiler does alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from math import inf
from random import Random

from attrs import define, evolve, frozen

from verify.asm.lexical import BadFile, Span
from verify.base.errors import Location
from verify.frontends.functions.commands import Command
from verify.frontends.functions.compiling import Driver
from verify.frontends.functions.units import Source, Unit
from verify.frontends.lit.steps import Run
from verify.generate.programs.mutations import mutated
from verify.generate.programs.specimen import Specimen, is_plumbing
from verify.hunt.novelty import Feature, is_of_two_ops, rarity
from verify.hunt.screening import FILE, Trial, impatient
from verify.hunt.steering import Steering
from verify.ir.schema import OpSchema
from verify.report.causes import passes_of
from verify.run.functions.opt import chunks_of
from verify.toolchain.batch import GENERIC, run_together
from verify.toolchain.compiler import Compiler

_MAX_SEED_BYTES = 16 << 10
"""A longer function is seldom decided, and takes long to reduce."""
_TURN, _WORTH_OF_PATTERN = 6, 20
_RAW_EVERY = 5
_ODDS_OF_UNCHANGED = 0.15


@frozen
class Candidate:
    """A program to try."""

    text: str
    function: str | None
    origin: Location
    ops: Sequence[str] = ()
    """Those that the generator picked."""
    is_telling: bool = True
    """Otherwise a change may be a mere fold, and there is nothing to learn from it."""


@define
class _Kept:
    """A program to mutate."""

    specimen: Specimen
    origin: Location
    features: list[Feature]
    worth: float
    turns: int = 0

    def odds(self, seen: Counter[Feature]) -> float:
        """The rarer its rewrite, the more often it is mutated, until it has had its turns."""
        novelty = rarity(self.features, seen) if self.features else _ODDS_OF_UNCHANGED
        return self.worth * novelty / (1 + self.turns / _TURN) ** 2


class Ground:
    """Keeps the programs that the pass has changed in a new way, and mutates those."""

    daring, max_lines = 1.0, 60
    least_sampled = 0.0
    """The share of changed programs that goes to the solver even if they show nothing new."""

    def __init__(self, rng: Random, schemas: Mapping[str, OpSchema], command: Command) -> None:
        self.command, self._rng, self._schemas = command, rng, schemas
        self._corpus: list[_Kept] = []
        self._seen = Counter[Feature]()

    def _mutants(self, most: int, per_odds: float = inf) -> list[Candidate]:
        odds = [each.odds(self._seen) for each in self._corpus]
        picked = self._rng.choices(self._corpus, odds, k=int(min(most, per_odds * sum(odds)))) if odds else []
        for each in picked:
            each.turns += 1
        return [
            Candidate(mutated(it.specimen, self._rng, self._schemas, self.daring).text, it.specimen.name, it.origin)
            for it in picked
        ]

    def batch(self, count: int) -> list[Candidate]:
        """Empty once there is nothing to try."""
        raise NotImplementedError

    def _keeps(self, candidate: Candidate, trial: Trial, is_new: bool) -> bool:
        return is_new and trial.text.count("\n") <= self.max_lines

    def learn(self, candidate: Candidate, trial: Trial, own: list[Feature]) -> None:
        """It has no features unless the pass has changed the program, and lived."""
        is_new = any(each not in self._seen for each in own)
        self._seen.update(own)
        if trial.before and self._keeps(candidate, trial, is_new):
            specimen = Specimen.of(trial.before.document, candidate.function)
            # What a pass assumes of the callers of a private function is no fault.
            specimen.header.pop("sym_visibility", None)
            # A pattern of two ops has more guards to miss than a fold of one, and here nothing else is in its way.
            is_pattern = any(map(is_of_two_ops, own)) and sum(not is_plumbing(op) for op in specimen.inner_ops) == 2
            if any(specimen.function.regions):
                self._corpus.append(_Kept(specimen, candidate.origin, own, _WORTH_OF_PATTERN if is_pattern else 1))


class FromSchemas(Ground):
    """Generates programs, and mutates them."""

    daring, max_lines = 0.3, 16

    def __init__(
        self,
        rng: Random,
        schemas: Mapping[str, OpSchema],
        command: Command,
        dialects: Sequence[str],
        compiler: Compiler,
    ) -> None:
        super().__init__(rng, schemas, command)
        self._compiler, self._is_of_folds = impatient(compiler), "canonicalize" in passes_of(command)
        self._steering = Steering(rng, schemas, dialects, self._is_of_folds)

    def _canonical(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Most passes fold as they go. On what is already folded, each change is one of the pass's own."""
        pieces = run_together(self._compiler, [each.text for each in candidates], ["--canonicalize", *GENERIC])
        return [
            evolve(each, text=own.ran.output) if own.ran.succeeded else each
            for each, own in zip(candidates, pieces, strict=True)
        ]

    def batch(self, count: int) -> list[Candidate]:
        mutants = self._mutants(count // 5, per_odds=2)
        made = self._steering.programs(count, room=count - len(mutants))
        new = [Candidate(each.text, "f", Location(FILE, 1), each.ops) for each in made]
        candidates = [*new, *mutants]
        if self._is_of_folds:
            return candidates
        raw = [evolve(each, is_telling=False) for each in candidates[::_RAW_EVERY]]
        return [*self._canonical([each for number, each in enumerate(candidates) if number % _RAW_EVERY]), *raw]

    def learn(self, candidate: Candidate, trial: Trial, own: list[Feature]) -> None:
        if candidate.is_telling:
            self._steering.learn(candidate.ops, own, [each for each in own if each not in self._seen])
            super().learn(candidate, trial, own)


def functions_of(run: Run, compiler: Compiler) -> Iterator[Candidate]:
    """Each with what it calls. A chunk that has no function is taken whole."""
    whole = Driver(compiler, run.command).as_text(run.input)
    for chunk in chunks_of(whole, run.command):
        with suppress(BadFile):
            if chunk.expects_an_error or not (source := Source(whole, chunk)).code.strip():
                continue
            spans: list[Span | None] = [span for span in source.spans if span.has_body]
            for span in spans or [None]:
                unit, name = (Unit(source, (span,)), span.name) if span else (Unit(source), None)
                if len(text := unit.code.strip()) <= _MAX_SEED_BYTES:
                    yield Candidate(text, name, unit.location)


class FromSeed(Ground):
    """Mutates the functions of one run of a lit test."""

    size, least_sampled = 256, 0.5

    def __init__(
        self, rng: Random, schemas: Mapping[str, OpSchema], command: Command, seeds: Sequence[Candidate]
    ) -> None:
        super().__init__(rng, schemas, command)
        self._waiting = rng.sample(seeds, min(len(seeds), self.size // 5))
        self._seeds, self._left = set(self._waiting), 48 + 16 * len(self._waiting)

    def batch(self, count: int) -> list[Candidate]:
        candidates, self._waiting = (
            self._waiting[:count] or self._mutants(min(count, self._left)),
            self._waiting[count:],
        )
        self._left -= len(candidates)
        return candidates

    def _keeps(self, candidate: Candidate, trial: Trial, is_new: bool) -> bool:
        """A seed that the pass leaves alone is often one step from a guard. One that kills it has no more to tell."""
        return not trial.symptom if candidate in self._seeds else super()._keeps(candidate, trial, is_new)

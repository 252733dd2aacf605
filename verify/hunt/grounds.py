"""Where a campaign's programs come from. They follow from its seed and from what the compiler does alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from random import Random

from attrs import frozen

from verify.asm.lexical import BadFile, Span
from verify.base.errors import Location
from verify.frontends.functions.commands import Command
from verify.frontends.functions.compiling import Driver
from verify.frontends.functions.units import Source, Unit
from verify.frontends.lit.steps import Run
from verify.generate.programs.generator import generate, op_weights
from verify.generate.programs.mutations import mutated
from verify.generate.programs.specimen import Specimen
from verify.hunt.novelty import Feature, rarity
from verify.hunt.screening import FILE, Trial
from verify.ir.schema import OpSchema
from verify.run.functions.opt import chunks_of
from verify.toolchain.compiler import Compiler

_MAX_SEED_BYTES = 16 << 10
"""A longer function is seldom decided, and takes long to reduce."""
_LEAST_ODDS = 0.05
"""An op that the pass has never touched may yet be the second of a pattern."""
_ODDS_OF_UNCHANGED = 0.15


@frozen
class Candidate:
    """A program to try."""

    text: str
    function: str | None
    origin: Location
    ops: Sequence[str] = ()
    """Those that the generator picked."""


class Ground:
    """Keeps the programs that the pass has changed in a new way, and mutates those."""

    daring, max_lines = 1.0, 60

    def __init__(self, rng: Random, schemas: Mapping[str, OpSchema], command: Command) -> None:
        self.command, self._rng, self._schemas = command, rng, schemas
        self._corpus: list[tuple[Specimen, Location, list[Feature]]] = []
        self._seen = Counter[Feature]()

    def _mutants(self, count: int) -> list[Candidate]:
        """The rarer a rewrite, the more often its program is mutated."""
        odds = [rarity(own, self._seen) if own else _ODDS_OF_UNCHANGED for *_, own in self._corpus]
        picked = self._rng.choices(self._corpus, odds, k=count) if odds else []
        return [Candidate(mutated(it, self._rng, self._schemas, self.daring).text, it.name, at) for it, at, _ in picked]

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
            self._corpus += [(specimen, candidate.origin, own)] * any(specimen.function.regions)


class FromSchemas(Ground):
    """Generates programs. An op is picked more often while the pass changes it in new ways."""

    daring, max_lines = 0.12, 14

    def __init__(self, rng: Random, schemas: Mapping[str, OpSchema], command: Command, dialects: Sequence[str]) -> None:
        super().__init__(rng, schemas, command)
        self._weights = op_weights(schemas, dialects)
        self._tried, self._gain = Counter[str](), dict.fromkeys(self._weights, 0.0)

    def _swarm(self) -> dict[str, float]:
        """A few ops at a time meet each other far more often than they would among all."""
        odds = {
            name: each * (_LEAST_ODDS + (1 + self._gain[name]) / (2 + self._tried[name]))
            for name, each in self._weights.items()
        }
        if self._rng.random() < 0.3:
            return odds
        return dict.fromkeys(self._rng.choices(list(odds), list(odds.values()), k=self._rng.randint(3, 8)), 1.0)

    def batch(self, count: int) -> list[Candidate]:
        candidates = self._mutants(min(count // 3, 4 * len(self._corpus)))
        while len(candidates) < count:
            weights = self._swarm()
            made = (generate(self._rng, self._schemas, weights) for _ in range(min(4, count - len(candidates))))
            candidates += [Candidate(each.text, "f", Location(FILE, 1), each.ops) for each in made]
        return candidates

    def learn(self, candidate: Candidate, trial: Trial, own: list[Feature]) -> None:
        for name in candidate.ops:
            self._tried[name] += 1
            self._gain[name] += any(name in each[:2] and each not in self._seen for each in own)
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

    size = 256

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

"""Where a campaign's programs come from. They follow from its seed and from what the compiler does alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from math import inf
from random import Random

from attrs import evolve, frozen

from verify.asm.lexical import BadFile, Span
from verify.base.errors import Location
from verify.frontends.functions.commands import Command
from verify.frontends.functions.compiling import Driver
from verify.frontends.functions.units import Source, Unit
from verify.frontends.lit.steps import Run
from verify.generate.programs.generator import Generated, dialect_of, generate, one_op, op_weights, two_ops
from verify.generate.programs.mutations import mutated
from verify.generate.programs.specimen import Specimen, is_plumbing
from verify.hunt.novelty import Feature, is_of_two_ops, rarity
from verify.hunt.screening import FILE, Trial, impatient
from verify.ir.schema import OpSchema
from verify.report.causes import passes_of
from verify.run.functions.opt import chunks_of
from verify.toolchain.batch import GENERIC, run_together
from verify.toolchain.compiler import Compiler

_MAX_SEED_BYTES = 16 << 10
"""A longer function is seldom decided, and takes long to reduce."""
_TURN, _WORTH_OF_PATTERN = 6, 20
_RAW_EVERY = 5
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
    is_telling: bool = True
    """Otherwise a change may be a mere fold, and there is nothing to learn from it."""


class Ground:
    """Keeps the programs that the pass has changed in a new way, and mutates those."""

    daring, max_lines = 1.0, 60
    least_sampled = 0.0
    """The share of changed programs that goes to the solver even if they show nothing new."""

    def __init__(self, rng: Random, schemas: Mapping[str, OpSchema], command: Command) -> None:
        self.command, self._rng, self._schemas = command, rng, schemas
        self._corpus: list[tuple[Specimen, Location, list[Feature]]] = []
        self._seen, self._picked = Counter[Feature](), Counter[Specimen]()
        self._worth: dict[Specimen, float] = {}

    def _mutants(self, most: int, per_odds: float = inf) -> list[Candidate]:
        """The rarer a rewrite, the more often its program is mutated, until it has had its turn."""
        odds = [
            self._worth[it]
            * (rarity(own, self._seen) if own else _ODDS_OF_UNCHANGED)
            / (1 + self._picked[it] / _TURN) ** 2
            for it, _, own in self._corpus
        ]
        picked = self._rng.choices(self._corpus, odds, k=int(min(most, per_odds * sum(odds)))) if odds else []
        self._picked.update(it for it, *_ in picked)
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
            # A pattern of two ops has more guards to miss than a fold of one, and here nothing else is in its way.
            is_pattern = any(map(is_of_two_ops, own)) and sum(not is_plumbing(op) for op in specimen.inner_ops) == 2
            self._worth[specimen] = _WORTH_OF_PATTERN if is_pattern else 1
            self._corpus += [(specimen, candidate.origin, own)] * any(specimen.function.regions)


class FromSchemas(Ground):
    """Generates programs. An op is picked more often while the pass changes it in new ways."""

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
        self._weights, self._even = op_weights(schemas, dialects), op_weights(schemas, dialects, likeness=0)
        self._tried, self._gain = Counter[str](), dict.fromkeys(self._weights, 0.0)
        self._alone, self._changed_alone = Counter[str](), Counter[str]()
        self._pairs: dict[tuple[str, str], None] = {}
        """Ops that the pass has rewritten together, the second with a result of the first."""

    def _odds(self) -> dict[str, float]:
        rates = {name: (1 + self._gain[name]) / (2 + self._tried[name]) for name in self._weights}
        return {name: each * (_LEAST_ODDS + rates[name]) for name, each in self._weights.items()}

    def _swarm(self, odds: Mapping[str, float]) -> Mapping[str, float]:
        """A few ops at a time meet each other far more often than they would among all."""
        if self._rng.random() < 0.3:
            return odds
        return dict.fromkeys(self._rng.choices(list(odds), list(odds.values()), k=self._rng.randint(3, 8)), 1.0)

    def _pairs_again(self, count: int) -> list[Generated]:
        """A mutant keeps most of its program. One that is built afresh may have a mask, say, that the first lacked."""

        def resistance(name: str) -> float:
            """Two ops that the pass rewrites each by itself are no pattern."""
            return 1 - self._changed_alone[name] / (1 + self._alone[name])

        odds = [(resistance(first) * resistance(second)) ** 2 for first, second in self._pairs]
        pairs = self._rng.choices(list(self._pairs), odds, k=min(count, int(_TURN * sum(odds)))) if odds else []
        return [
            generate(self._rng, self._schemas, self._weights, two_ops, each)
            for pair in pairs
            for each in (pair, self._with_other_maker(*pair))
        ]

    def _with_other_maker(self, maker: str, user: str) -> tuple[str, str]:
        """A pass that folds one op into a user most often folds others of that dialect into it too."""
        return self._rng.choice([each for each in self._weights if dialect_of(each) == dialect_of(maker)]), user

    def _canonical(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Most passes fold as they go. On what is already folded, each change is one of the pass's own."""
        pieces = run_together(self._compiler, [each.text for each in candidates], ["--canonicalize", *GENERIC])
        return [
            evolve(each, text=own.ran.output) if own.ran.succeeded else each
            for each, own in zip(candidates, pieces, strict=True)
        ]

    def batch(self, count: int) -> list[Candidate]:
        mutants = self._mutants(count // 5, per_odds=2)
        # These pay no heed to what has been learnt, since a pass may want one op on one rare type.
        made = [
            generate(self._rng, self._schemas, each, one_op) for each in (self._weights, self._even) * (count // 10)
        ]
        odds = self._odds()
        made += [generate(self._rng, self._schemas, odds, two_ops) for _ in range(count // 6)]
        # The commonest pattern of the canonicalizer is an op of the same op. That of any other pass is one op.
        kind, weights = (two_ops, self._weights) if self._is_of_folds else (one_op, self._even)
        for name in self._rng.choices(list(weights), list(weights.values()), k=count // 8):
            made.append(generate(self._rng, self._schemas, odds, kind, [name] * (1 + self._is_of_folds)))
        made += self._pairs_again(count // 12)
        while (room := count - len(mutants) - len(made)) > 0:
            swarm = self._swarm(odds)
            made += [generate(self._rng, self._schemas, swarm) for _ in range(min(4, room))]
        new = [Candidate(each.text, "f", Location(FILE, 1), each.ops) for each in made]
        candidates = [*new, *mutants]
        if self._is_of_folds:
            return candidates
        raw = [evolve(each, is_telling=False) for each in candidates[::_RAW_EVERY]]
        return [*self._canonical([each for number, each in enumerate(candidates) if number % _RAW_EVERY]), *raw]

    def learn(self, candidate: Candidate, trial: Trial, own: list[Feature]) -> None:
        if not candidate.is_telling:
            return
        new = [each for each in own if each not in self._seen]
        if len(candidate.ops) == 1:
            self._alone.update(candidate.ops)
            self._changed_alone.update(candidate.ops if own else ())
        joined = ((str(each[1]), str(each[0])) for each in own if is_of_two_ops(each))
        for pair in joined:
            # In a longer program, the canonicalizer may only have folded one after the other.
            if pair == tuple(candidate.ops) or (not self._is_of_folds and {*pair} <= self._weights.keys()):
                self._pairs[pair] = None
        for name in candidate.ops:
            self._tried[name] += 1
            # An op that stays may be what lets the pass change the next.
            self._gain[name] += 1 if any(name in each[:2] for each in new) else 0.3 * bool(new)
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

"""Decides which programs to generate next, from what the pass has done to the earlier ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from random import Random

from verify.generate.programs.builder import Style
from verify.generate.programs.generator import Generated, any_ops, dialect_of, generate, one_op, op_weights, two_ops
from verify.hunt.novelty import Feature, is_of_two_ops
from verify.ir.schema import OpSchema

_LEAST_ODDS = 0.05
"""An op that the pass has never touched may yet be the second of a pattern."""
_MOST_FOR_A_PAIR = 6
"""Programs in one batch."""


class Steering:
    """An op is picked more often while the pass changes it in new ways, and a pair once it is rewritten together."""

    def __init__(
        self, rng: Random, schemas: Mapping[str, OpSchema], dialects: Sequence[str], is_of_folds: bool
    ) -> None:
        """`is_of_folds` if the pass is the canonicalizer."""
        self._rng, self._schemas, self._is_of_folds = rng, schemas, is_of_folds
        self._weights, self._even = op_weights(schemas, dialects), op_weights(schemas, dialects, likeness=0)
        self._tried, self._gain = Counter[str](), dict.fromkeys(self._weights, 0.0)
        self._alone, self._changed_alone = Counter[str](), Counter[str]()
        self._pairs: dict[tuple[str, str], None] = {}
        """Ops that the pass has rewritten together, the second with a result of the first."""

    def _one(self, odds: Mapping[str, float], kind: Callable[[Random], Style], *opening: str) -> Generated:
        return generate(self._rng, self._schemas, odds, kind, opening)

    def _odds(self) -> dict[str, float]:
        rates = {name: (1 + self._gain[name]) / (2 + self._tried[name]) for name in self._weights}
        return {name: each * (_LEAST_ODDS + rates[name]) for name, each in self._weights.items()}

    def _picked(self, odds: Mapping[str, float], count: int) -> list[str]:
        return self._rng.choices(list(odds), list(odds.values()), k=count)

    def _swarm(self, odds: Mapping[str, float]) -> Mapping[str, float]:
        """A few ops at a time meet each other far more often than they would among all."""
        return odds if self._rng.random() < 0.3 else dict.fromkeys(self._picked(odds, self._rng.randint(3, 8)), 1.0)

    def _with_other_maker(self, maker: str, user: str) -> tuple[str, str]:
        """A pass that folds one op into a user most often folds others of that dialect into it too."""
        return self._rng.choice([each for each in self._weights if dialect_of(each) == dialect_of(maker)]), user

    def _pairs_again(self, count: int) -> list[Generated]:
        """A mutant keeps most of its program. One that is built afresh may have a mask, say, that the first lacked."""

        def resistance(name: str) -> float:
            """Two ops that the pass rewrites each by itself are no pattern."""
            return 1 - self._changed_alone[name] / (1 + self._alone[name])

        odds = [(resistance(first) * resistance(second)) ** 2 for first, second in self._pairs]
        count = min(count, int(_MOST_FOR_A_PAIR * sum(odds)))
        pairs = self._rng.choices(list(self._pairs), odds, k=count) if odds else []
        openings = (each for pair in pairs for each in (pair, self._with_other_maker(*pair)))
        return [self._one(self._weights, two_ops, *each) for each in openings]

    def programs(self, batch: int, room: int) -> list[Generated]:
        """Each kind has a share of the batch. Longer programs fill what is left of `room`."""
        # These pay no heed to what has been learnt, since a pass may want one op on one rare type.
        made = [self._one(each, one_op) for each in (self._weights, self._even) * (batch // 10)]
        odds = self._odds()
        made += [self._one(odds, two_ops) for _ in range(batch // 6)]
        # The commonest pattern of the canonicalizer is an op of the same op. That of any other pass is one op.
        if self._is_of_folds:
            made += [self._one(odds, two_ops, name, name) for name in self._picked(self._weights, batch // 8)]
        else:
            made += [self._one(odds, one_op, name) for name in self._picked(self._even, batch // 8)]
        made += self._pairs_again(batch // 12)
        while len(made) < room:
            swarm = self._swarm(odds)
            made += [self._one(swarm, any_ops) for _ in range(min(4, room - len(made)))]
        return made

    def learn(self, ops: Sequence[str], own: Sequence[Feature], new: Sequence[Feature]) -> None:
        """From the ops that were picked for a program, the features of its rewrite, and the new ones among those."""
        if len(ops) == 1:
            self._alone.update(ops)
            self._changed_alone.update(ops if own else ())
        for pair in ((str(each[1]), str(each[0])) for each in own if is_of_two_ops(each)):
            # In a longer program, the canonicalizer may only have folded one after the other.
            if pair == tuple(ops) or (not self._is_of_folds and {*pair} <= self._weights.keys()):
                self._pairs[pair] = None
        for name in ops:
            self._tried[name] += 1
            # An op that stays may be what lets the pass change the next.
            self._gain[name] += 1 if any(name in each[:2] for each in new) else 0.3 * bool(new)

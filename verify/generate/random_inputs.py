"""Seeded random values for the unknowns of an op."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from typing import Self

from attrs import frozen

from verify.base.releases import RELEASE, Release, ordinal
from verify.base.unknowns import Unknown
from verify.smt.terms.models import Model
from verify.smt.terms.symbols import Role, Symbol, favourites

_BY_ROLE: Mapping[Role, Sequence[int]] = {
    Role.UNUSUAL: [1],
    Role.ODDITY: [1],
    Role.FLAG: [0, 0, 1],
    Role.CHOICE: [0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 3, 4],
    Role.RANK: [0, 1, 1, 1, 2],
    Role.WIDTH: [8] * 12 + [0, 1, 16, 32, 64],
    Role.SIZE: [0, 1, 1, 2, 2, 2, 2, 4],
    Role.NUMBER: [-1, 0, 0, 0, 1, 1, 2, 2],
}
_SELDOM = [0] * 30 + [1, 1, 2, 3, 4, 5, 6, 7]
_BY_KIND: Mapping[str, Sequence[int]] = {
    Unknown.CONTAINER: [0, 1, 1, 1, 1, 1, 1, 2, 3],
    Unknown.FAMILY: _SELDOM,
    Unknown.ENCODING: _SELDOM,
}
_FOR_SCALARS: Mapping[str, Sequence[int]] = {
    Unknown.CONTAINER: [0],
    Unknown.FAMILY: [0, 1],
    Unknown.WIDTH: [8, 64],
    Unknown.RANK: [0],
}


@frozen
class RandomModel(Model):
    """For what it does not list, small values that often coincide, so that verifiers see valid and nearly valid ops."""

    seed: int = 0

    def value(self, symbol: Symbol, args: tuple[int, ...]) -> int:
        if (symbol.key, args) in self.values:
            return self.values[symbol.key, args]
        # One seed in five aims at scalars of index and integer types, which the other odds make rare.
        by_kind = {**_BY_KIND, **_FOR_SCALARS} if self.seed % 5 == 0 else _BY_KIND
        options = by_kind.get(symbol.key.kind) or _BY_ROLE.get(symbol.role, [-1, 0, 1, 2, 2, 3])
        possible = [option for option in options if symbol.low <= option <= symbol.high] or favourites(symbol)
        return random.Random(f"{self.seed} {symbol.key} {args}").choice(possible)

    def on(self, release: Release) -> Self:
        return self.with_value((RELEASE.key, ()), ordinal(release))

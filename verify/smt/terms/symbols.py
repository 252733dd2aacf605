"""The unknowns of a query."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, IntEnum
from functools import cache
from math import inf
from typing import NamedTuple


class Role(IntEnum):
    """What an unknown stands for. Counterexamples are shrunk in this order."""

    UNUSUAL = -1
    """Lets an op be one that another fold would take first, such as a pad by nothing."""
    ODDITY = 0
    """Something that a counterexample should do without, such as poison."""
    CHOICE = 1
    RANK = 2
    FLAG = 3
    WIDTH = 4
    SIZE = 5
    NUMBER = 6
    POSITION = 7
    BITS = 8
    """A signed machine integer. The function's first argument is its width."""
    INTERNAL = 9
    """Part of an abstraction. No concrete run reads it."""
    DEFINED = 10
    """A name for a term."""


class Domain(Enum):
    """What a quantifier ranges over. It is instantiated only at points of its own domain."""

    AXIS = "axis"
    LANE = "lane"
    BIT = "bit"


class Key(NamedTuple):
    """Tells one unknown from all others. Code reads its parts, and only people read its text."""

    kind: str
    """Which fact it stands for, such as a width. Empty for what the path itself names."""
    path: str = ""
    """The part of the IR that the fact is about, such as `lhs.rhs`."""
    argument: str = ""

    def __str__(self) -> str:
        inside = ", ".join(filter(None, (self.path, self.argument)))
        return f"{self.kind}({inside})" if self.kind and inside else str(self.kind) or inside


class Symbol(NamedTuple):
    """An uninterpreted function, or a variable when it is applied to nothing."""

    key: Key
    role: Role
    is_bool: bool = False
    low: float = -inf
    high: float = inf
    domain: Domain | None = None
    """The domain of the last argument."""


# What a person would write comes first. 0 and 1 come late, since other folds take them.
_FAVOURITES: Mapping[Role, tuple[int, ...]] = {
    Role.RANK: (1, 0, 2, 3, 4),
    Role.WIDTH: (8, 32, 16, 64, 1),
    Role.SIZE: (2, 3, 4, 1, 0),
    Role.BITS: (2, 3, 4, 5),
}


def favourites(symbol: Symbol) -> list[int]:
    """The values to try first for `symbol`, best first. Never empty."""
    nearest_to_zero = int(min(max(0, symbol.low), symbol.high))
    listed = _FAVOURITES.get(symbol.role, ())
    return [value for value in listed if symbol.low <= value <= symbol.high] or [nearest_to_zero]


@cache
def first_favourite(symbol: Symbol) -> int:
    return favourites(symbol)[0]

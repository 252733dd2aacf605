"""The MLIR releases that are modelled. The release is an unknown like any other, so one proof covers them all."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from verify.base.context import ir_context
from verify.base.errors import RuleError
from verify.base.unknowns import Unknown
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Key, Role, Symbol
from verify.smt.terms.values import Bool, Int, any_of, integer, unknown_int

Release = str
Releases = tuple[Release, ...]
ReleasesLike = Iterable[int | str] | int | str

MAIN = "main"
"""The snapshot in the pinned `iree-base-compiler`."""
MAIN_VERSION = 24
"""The major version that it is on its way to."""

ALL_RELEASES: Releases = ("19", "20", "21", "22", MAIN)
NEWEST_NUMBERED: Release = ALL_RELEASES[-2]
UP_TO_22: Releases = ALL_RELEASES[:4]

RELEASE = Symbol(Key(Unknown.RELEASE), Role.CHOICE, False, 19, 18 + len(ALL_RELEASES))


def releases(names: ReleasesLike) -> Releases:
    """Checks the names, and puts them in order."""
    listed = {str(name) for name in ([names] if isinstance(names, int | str) else names)}
    if unknown := sorted(listed - set(ALL_RELEASES)):
        raise RuleError(f"unknown release {unknown[0]!r}; the releases are {', '.join(ALL_RELEASES)}")
    return tuple(name for name in ALL_RELEASES if name in listed)


def since(first: int | str) -> Releases:
    """`first` and every later release."""
    return ALL_RELEASES[ALL_RELEASES.index(releases(first)[0]) :]


def up_to(last: int | str) -> Releases:
    """`last` and every earlier release."""
    return ALL_RELEASES[: ALL_RELEASES.index(releases(last)[0]) + 1]


def stand_in(name: str) -> Release:
    """The model for a compiler's release: its own, or else the next newer one. There is none newer than `main`."""
    if name in ALL_RELEASES:
        return name
    return next((each for each in ALL_RELEASES if each != MAIN and int(each) > int(name)), MAIN)


def ordinal(name: Release) -> int:
    return int(RELEASE.low) + ALL_RELEASES.index(name)


def current_release() -> Int:
    if (known := ir_context().release) is not None:
        return integer(known)
    return unknown_int(RELEASE.key, role=RELEASE.role, low=RELEASE.low, high=RELEASE.high)


def release_in(names: ReleasesLike) -> Bool:
    """Whether the compiler that runs this code is one of `names`."""
    return _is_among(current_release().term, names if isinstance(names, int | str) else tuple(names))


@cache
def _is_among(release: Term, given: ReleasesLike) -> Bool:
    names = releases(given)
    return ~any_of(Int(release) == ordinal(name) for name in ALL_RELEASES if name not in names)


def on_release(formula: Term, release: Release) -> Term:
    return t.substitute(formula, {t.apply(RELEASE): t.const(ordinal(release))})

"""The decorators that make a Python function a rule."""

from __future__ import annotations

import inspect
import re
import shlex
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import StrEnum
from typing import TYPE_CHECKING, Any

from attrs import frozen

from verify.base.callbacks import RuleFunction
from verify.base.context import DEFAULT_MAX_RANK, HIGHEST_MAX_RANK
from verify.base.errors import Location, RuleError
from verify.base.releases import ALL_RELEASES, Releases, ReleasesLike
from verify.base.releases import releases as checked_releases

if TYPE_CHECKING:
    from verify.cpp.source.declarations import Declaration

ONE_REWRITE = '--canonicalize="top-down=false max-iterations=1 max-num-rewrites=1"'
"""Flags for a pattern that others would take the place of, or mend after."""


class Style(StrEnum):
    """Which of MLIR's hooks a rule stands for, and so what it may return."""

    FOLD = "fold"
    PATTERN = "pattern"
    VERIFIER = "verifier"


@frozen
class Unreached:
    """A statement that no input reaches."""

    site: Location
    text: str
    is_shared: bool
    """It is in a helper, which another rule may take further."""


@frozen
class Coverage:
    """Of the statements of a rule in C++."""

    reached: tuple[Location, ...] = ()
    unreached: tuple[Unreached, ...] = ()


@frozen
class Rule:
    """A function from an op to its replacement, with what reports say of it."""

    name: str
    style: Style
    root: str
    function: Callable[..., Any]
    location: Location
    description: str
    upstream: str | None
    releases: Releases
    flags: tuple[str, ...]
    """What makes `mlir-opt` run the rule."""
    max_rank: int = DEFAULT_MAX_RANK
    """The bound on rank, unless the command gives one."""
    guesses_flags: bool = False
    """Its file does not say which pass has it."""
    precheck: Callable[[], None] = lambda: None
    """Raises if the rule cannot be judged, whatever its input."""
    declaration: Declaration | None = None
    """Its function, if it is C++."""
    coverage: Callable[[Collection[object]], Coverage] | None = None
    """Of C++, given what the runs have `reached`. All the paths of such a rule are followed, whatever is found."""


Decorator = Callable[[Callable[..., Any]], Rule]

_defined: ContextVar[list[Rule]] = ContextVar("rules")


@contextmanager
def collecting() -> Iterator[list[Rule]]:
    """Gives the rules that are defined inside, whether or not they are bound to a name."""
    rules: list[Rule] = []
    token = _defined.set(rules)
    try:
        yield rules
    finally:
        _defined.reset(token)


def _decorator(
    style: Style,
    root: str,
    name: str | None,
    upstream: str | None,
    releases: ReleasesLike,
    flags: str,
    summary: str | None = None,
    max_rank: int = DEFAULT_MAX_RANK,
) -> Decorator:
    if not isinstance(root, str):
        raise RuleError(f'@{style} needs the name of an op, as in @{style}("arith.addi")')
    if not isinstance(max_rank, int) or not 0 <= max_rank <= HIGHEST_MAX_RANK:
        raise RuleError(f"max_rank is a number from 0 to {HIGHEST_MAX_RANK}, not {max_rank!r}")
    present_in = checked_releases(releases)

    def decorate(function: Callable[..., Any]) -> Rule:
        code = function.__code__
        own = name or f"{root.partition('.')[0]}.{function.__name__.strip('_').replace('_', '-')}"
        if not re.fullmatch(r"\w[\w.-]*", own):
            raise RuleError(f"a rule's name is letters, digits, dots and dashes, not {own!r}")
        rule = Rule(
            own,
            style,
            root,
            RuleFunction(function),
            Location(code.co_filename, code.co_firstlineno),
            summary or inspect.getdoc(function) or "",
            upstream,
            present_in,
            tuple(shlex.split(flags)),
            max_rank,
        )
        _defined.get([]).append(rule)
        return rule

    return decorate


def fold(
    op: str,
    *,
    name: str | None = None,
    upstream: str | None = None,
    releases: ReleasesLike = ALL_RELEASES,
    flags: str = "--canonicalize",
    summary: str | None = None,
    max_rank: int = DEFAULT_MAX_RANK,
) -> Decorator:
    """A `fold` hook. The function takes the op, and returns what replaces it, or `None` to leave it."""
    return _decorator(Style.FOLD, op, name, upstream, releases, flags, summary, max_rank)


def pattern(
    op: str,
    *,
    name: str | None = None,
    upstream: str | None = None,
    releases: ReleasesLike = ALL_RELEASES,
    flags: str = "--canonicalize",
    summary: str | None = None,
    max_rank: int = DEFAULT_MAX_RANK,
) -> Decorator:
    """A `matchAndRewrite`. Like a fold, but the function also takes a rewriter, and may build ops."""
    return _decorator(Style.PATTERN, op, name, upstream, releases, flags, summary, max_rank)


def verifier(
    op: str, *, name: str | None = None, upstream: str | None = None, releases: ReleasesLike = ALL_RELEASES
) -> Decorator:
    """An op's verifier. The function takes an op that may be invalid, and returns it if it is accepted."""
    return _decorator(Style.VERIFIER, op, name, upstream, releases, "")

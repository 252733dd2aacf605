"""Named conditions that the engine can drop, to see what each prevents."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from attrs import frozen

from verify.base.context import ir_context
from verify.base.errors import RuleError
from verify.base.releases import Releases, ReleasesLike, releases
from verify.smt.terms.dag import conjuncts
from verify.smt.terms.values import TRUE, Bool, BoolLike, boolean


@frozen
class Guard:
    """A condition of a rule, with the releases whose C++ lacks it."""

    name: str
    missing_in: Releases
    report: str | None
    """The address of the upstream report or fix."""


_active: ContextVar[tuple[frozenset[str], dict[str, Guard]]] = ContextVar("guards")


@contextmanager
def dropping(dropped: frozenset[str], seen: dict[str, Guard]) -> Iterator[None]:
    """Inside, the guards in `dropped` hold whatever their condition. Each guard that is met is put in `seen`."""
    token = _active.set((dropped, seen))
    try:
        yield
    finally:
        _active.reset(token)


def guard(name: str, condition: BoolLike, *, missing_in: ReleasesLike = (), report: str | None = None) -> Bool:
    """`condition`. The rule is also checked with this guard forced true.

    `missing_in` names the releases that lack the guard.
    """
    if not isinstance(name, str) or not re.fullmatch(r"\w[\w-]*", name):
        raise RuleError(f"a guard's name is letters, digits and dashes, not {name!r}")
    if (active := _active.get(None)) is None:
        raise RuleError("a guard belongs inside a rule")
    dropped, seen = active
    declared = Guard(name, releases(missing_in), report)
    if seen.setdefault(name, declared) != declared:
        raise RuleError(f'the guard "{name}" is declared twice, in different ways')
    holds = boolean(condition)
    if not holds.is_constant:
        ir_context().guarded.update(dict.fromkeys(conjuncts(holds.term), name))
    return TRUE if name in dropped else holds

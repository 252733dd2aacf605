"""A limit on all the work that goes into one problem. It counts what is done, and not the time, so results repeat."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf

# The price of each kind of work. A unit is about a microsecond.
PER_STEP = 250
"""An op that is executed, or an element that is worked out."""
PER_QUERY, PER_CHARACTER = 4_000, 1
PER_BIT_VECTOR_RESOURCE, PER_INTEGER_RESOURCE = 1, 0.25
"""For what Z3 counts."""


class AllowanceSpent(BaseException):
    """It is no `Exception`, so that a trial does not take it for a fault."""


_left: ContextVar[float] = ContextVar("allowance", default=inf)


@contextmanager
def allowance(units: float) -> Iterator[None]:
    """What is spent inside does not count against an allowance outside."""
    token = _left.set(units)
    try:
        yield
    finally:
        _left.reset(token)


def note_spent(units: float) -> None:
    """For work that is already done, and whose result should not be lost."""
    _left.set(_left.get() - units)


def spend(units: float) -> None:
    """Before the work."""
    if (left := _left.get()) < inf:
        if left < units:
            raise AllowanceSpent
        _left.set(left - units)

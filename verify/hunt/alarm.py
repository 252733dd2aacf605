"""Ends a slow proof from within. To kill the worker would lose what its campaign has learnt."""

from __future__ import annotations

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import CodeType, FrameType


class TimeIsUp(BaseException):
    """It is no `Exception`, so that a trial does not take it for a fault."""


def _must_finish(code: CodeType) -> bool:
    # A library that is imported by half, and then again, has two of each of its classes.
    # Python prints and drops an exception of `__del__`, and ctypes turns one of `from_param` into an error of its own.
    # Z3's bindings run both all the time.
    return "importlib" in code.co_filename or code.co_name in ("__del__", "from_param")


@contextmanager
def alarm(seconds: float) -> Iterator[None]:
    """Raises `TimeIsUp` in the block. It rings again until it is heeded."""

    def ring(_: int, frame: FrameType | None) -> None:
        if not any(_must_finish(each.f_code) for each, _ in walk_stack(frame)):
            raise TimeIsUp

    signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)

"""Stops an endless loop in a rule file at the line where it spins."""

from __future__ import annotations

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from verify.smt.terms.paths import ExplorationError

LIMIT_SECONDS = 5
"""Of processor time, for one run of a rule or one top-level statement."""

_TICK_SECONDS = 0.5


@contextmanager
def watching(file: str) -> Iterator[None]:
    """A long solver call counts as one tick, since a signal waits for it to return."""
    watched: FrameType | None = None
    ticks = 0

    def tick(_: int, frame: FrameType | None) -> None:
        nonlocal watched, ticks
        outermost = None
        while frame is not None:
            outermost = frame if frame.f_code.co_filename == file else outermost
            frame = frame.f_back
        ticks = ticks + 1 if outermost is watched else 1
        watched = outermost
        if watched is not None and ticks * _TICK_SECONDS >= LIMIT_SECONDS:
            raise ExplorationError(f"endless loop: still running after {LIMIT_SECONDS} s")

    previous = signal.signal(signal.SIGPROF, tick)
    signal.setitimer(signal.ITIMER_PROF, _TICK_SECONDS, _TICK_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


@contextmanager
def unwatched() -> Iterator[None]:
    """For work of our own that the rule file waits for."""
    timer = signal.setitimer(signal.ITIMER_PROF, 0)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, *timer)

"""Stops a rule whose Python would go past a decision that the engine has to explore.

"Rule code" is all Python that a rule file brings with it, wherever it lies.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType
from typing import NoReturn

SHOWN_AS = "__shown_as__"
"""Only rule code has this global. It is the path of the module's file, as locations give it."""

failures: ContextVar[list[BaseException] | None] = ContextVar("failures", default=None)
"""While a rule runs, what has gone wrong. The first ends the run, even if the rule catches it."""


class Refusal(BaseException):
    """Not an `Exception`, so that a library such as `logging` does not catch it."""

    def __init__(self, reason: str, place: tuple[str, int] | None) -> None:
        super().__init__(reason)
        self.place = place


def rule_is_running() -> bool:
    return failures.get() is not None


@contextmanager
def suspended() -> Iterator[None]:
    """Inside, no rule counts as running."""
    token = failures.set(None)
    try:
        yield
    finally:
        failures.reset(token)


def is_rule_code(frame: FrameType) -> bool:
    return SHOWN_AS in frame.f_globals


def acts_for_rule(frame: FrameType) -> bool:
    """Rule code, or a module of ours that sets `ACTS_FOR_RULES` since it only passes on the calls of a rule."""
    return is_rule_code(frame) or "ACTS_FOR_RULES" in frame.f_globals


def is_engine_code(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("verify.") and not acts_for_rule(frame)


def outward_from(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def is_asked_by_rule() -> bool:
    """Whether a running rule, and not the engine, has called the caller, with only libraries between them."""
    if not rule_is_running():
        return False
    for frame in outward_from(sys._getframe(2)):
        if acts_for_rule(frame):
            return True
        if is_engine_code(frame):
            break
    return False


def innermost_rule_line() -> tuple[str, int] | None:
    frames = filter(is_rule_code, outward_from(sys._getframe()))
    frame = next((each for each in frames if each.f_code.co_filename != "<string>"), None)
    return frame and (frame.f_globals[SHOWN_AS], frame.f_lineno)


def refuse(reason: str) -> NoReturn:
    """Blames the innermost line of rule code."""
    refusal = Refusal(reason, innermost_rule_line())
    if (noted := failures.get()) is not None:
        noted.append(refusal)
    raise refusal

"""Stops a rule whose Python would go past a decision that the engine has to explore.

"Rule code" is all Python that a rule file brings with it, wherever it lies.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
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


def is_rule_code(frame: FrameType) -> bool:
    return SHOWN_AS in frame.f_globals


def is_engine_code(frame: FrameType) -> bool:
    """A module that sets `ACTS_FOR_RULES` only passes on the calls of a rule, and does not count."""
    names = frame.f_globals
    is_ours = str(names.get("__name__")).startswith("verify.")
    return is_ours and "ACTS_FOR_RULES" not in names and SHOWN_AS not in names


def outward_from(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def is_asked_by_rule() -> bool:
    """Whether a running rule, and not the engine, has called the caller, with only libraries between them."""
    if not rule_is_running():
        return False
    for frame in outward_from(sys._getframe(2)):
        if is_rule_code(frame) or "ACTS_FOR_RULES" in frame.f_globals:
            return True
        if is_engine_code(frame):
            break
    return False


def refuse(reason: str) -> NoReturn:
    """Blames the innermost line of rule code."""
    frame = next(filter(is_rule_code, outward_from(sys._getframe())), None)
    refusal = Refusal(reason, frame and (frame.f_globals[SHOWN_AS], frame.f_lineno))
    if (noted := failures.get()) is not None:
        noted.append(refusal)
    raise refusal

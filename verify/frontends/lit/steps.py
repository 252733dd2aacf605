"""What comes of following a RUN line."""

from __future__ import annotations

from attrs import frozen

from verify.frontends.functions.commands import Command
from verify.frontends.functions.inputs import Input


@frozen
class Run:
    """The compiler on an input. It also stands for the IR that results."""

    input: Input
    command: Command
    assumed: str = ""
    """Features that lit would need for it, and of which we cannot tell whether they are present."""


@frozen
class Unfollowed:
    """It runs a compiler, or may, in a way that we cannot repeat."""

    line: int
    reason: str


@frozen
class PassedOver:
    """A RUN line that is not validated, and why."""

    line: int
    reason: str
    is_by_lit: bool = False
    """lit would not run it either."""


Step = Run | Unfollowed | PassedOver


@frozen
class Plan:
    """The steps of all of a test's RUN lines."""

    steps: tuple[Step, ...] = ()
    is_expected_to_fail: bool = False

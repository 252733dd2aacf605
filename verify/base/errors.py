"""Ways in which a rule cannot be judged at all."""

from __future__ import annotations

from attrs import frozen


class RuleError(Exception):
    """The rule is broken. This is about its Python, not about the fold that it describes."""

    def __init__(self, reason: str, place: tuple[str, int] | None = None) -> None:
        super().__init__(reason)
        self.place = place
        """The file and line to blame, if they are known."""


class Unsupported(Exception):
    """The rule or function needs something that has no model."""

    is_placed = False
    site: Location | None = None
    """The statement that needs it, if that is in no Python file."""

    def __init__(self, reason: str = "", blocker: str | None = None) -> None:
        super().__init__(reason)
        self.blocker = blocker
        """The op to blame, or a few words that are the same wherever this happens."""

    def at(self, place: str, blocker: str | None = None) -> Unsupported:
        """The same, saying where and what is to blame, unless it already does."""
        placed = Unsupported(str(self) if self.is_placed else f"{self}, at {place}", self.blocker or blocker)
        placed.is_placed = True
        return placed


class Inconclusive(Unsupported):
    """The run has reached a limit on iterations or depth, so what lies beyond is `unknown`."""


@frozen
class Location:
    """A line of a file, which is named as the user named it."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

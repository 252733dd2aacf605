"""What the compiler is given to read: a file, standard input, or pieces that a lit test has put together."""

from __future__ import annotations

import sys
from functools import cached_property
from pathlib import Path

from attrs import frozen

from verify.asm.lexical import decoded, read_bytes, read_stream
from verify.base.errors import Location

STANDARD_INPUT = "-"
_BYTECODE_MAGIC = b"ML\xefR"


def shown_name(name: str) -> str:
    return "<stdin>" if name == STANDARD_INPUT else name


@frozen
class Excerpt:
    """A stretch of the input, and where in which file it began."""

    start: Location
    data: bytes
    has_lines: bool = True
    """False for text that was printed from bytecode, whose lines are in no file."""


@frozen
class Input:
    """One input of the compiler. It can trace each of its lines to the file that it came from."""

    excerpts: tuple[Excerpt, ...]
    """One after another. There is at least one."""

    @classmethod
    def of(cls, file: str, text: str, has_lines: bool = True) -> Input:
        return cls((Excerpt(Location(file, 1), text.encode(errors="surrogateescape"), has_lines),))

    @property
    def data(self) -> bytes:
        return b"".join(each.data for each in self.excerpts)

    @property
    def is_bytecode(self) -> bool:
        return self.excerpts[0].data.startswith(_BYTECODE_MAGIC)

    @cached_property
    def _texts(self) -> list[str]:
        return [decoded(each.data) for each in self.excerpts]

    @cached_property
    def text(self) -> str:
        return "".join(self._texts)

    def locate(self, line: int) -> Location:
        """Where a line of `text` came from."""
        number = 0
        while number + 1 < len(self.excerpts) and line > (length := self._texts[number].count("\n")):
            number, line = number + 1, line - length
        excerpt = self.excerpts[number]
        return Location(excerpt.start.file, excerpt.start.line + (line - 1) * excerpt.has_lines)


def read_input(name: str) -> Input:
    data = read_stream(sys.stdin.buffer) if name == STANDARD_INPUT else read_bytes(Path(name))
    return Input((Excerpt(Location(shown_name(name), 1), data),))

"""Splits a text into the chunks that the compiler takes one by one."""

from __future__ import annotations

import re
from collections.abc import Iterator

from attrs import frozen

SPLIT_MARKER = "// -----"
_NEAR_MISS = 2
"""`mlir-opt` searches for the marker without this many of its last characters, to warn of those that fall short."""
MIN_MARKER = _NEAR_MISS + 1

_EXPECTED = re.compile(
    r"(?m)expected-(error|note|remark|warning)(?:-re)? *(?:@(?:[+-][0-9]+|above|below|unknown))? *\{\{.*\}\}[^\S\n]*$"
)
_MARKER_LINE = re.compile(rf"(?m)^[ \t]*(?://[ \t]*)*{SPLIT_MARKER}(?![^ \t\n]).*\n?")


@frozen
class Chunk:
    """The text between two split markers."""

    text: str
    first_line: int

    @property
    def opening_line(self) -> int:
        """Its first line may be only the end of the marker's."""
        return self.first_line + (self.first_line > 1 and self.text.startswith("\n"))

    @property
    def expects_an_error(self) -> bool:
        """As `--verify-diagnostics` reads it. Only an error keeps a chunk from having an output."""
        return "error" in _EXPECTED.findall(self.text)


def split_at(text: str, marker: str) -> Iterator[Chunk]:
    """As `--split-input-file=MARKER` does, quirks and all: a marker counts anywhere, even inside a line."""
    stem, ending = marker[:-_NEAR_MISS], marker[-_NEAR_MISS:]
    line, current = 1, ""
    for piece in text.split(stem):
        if not current:
            current = piece
        elif piece.startswith(ending) and piece[_NEAR_MISS:][:1] not in ("", "0"):
            yield Chunk(current, line)
            line, current = line + current.count("\n"), piece[_NEAR_MISS:]
        else:
            current += stem + piece
    yield Chunk(current, line)


def sections(text: str) -> Iterator[Chunk]:
    """For a file that no one has asked to split. Only a line that is plainly a marker counts, and no banner does."""
    line = 1
    for piece in _MARKER_LINE.split(text):
        yield Chunk(piece, line)
        line += piece.count("\n") + 1

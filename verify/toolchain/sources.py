"""A pattern file, and running MLIR's tools on it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from attrs import Factory, frozen

from verify.asm.lexical import BadFile, read_text
from verify.base.errors import Location
from verify.toolchain.companions import find_companion, include_folders
from verify.toolchain.compiler import Compiler, Completed, run_tool

STDIN = "<stdin>"
"""The tools get the text on standard input, since they reject a byte-order mark."""

_DIAGNOSTIC = re.compile(r'^(?:loc\(")?(.+?)"?:(\d+):\d+\)?: error: (.*)', re.MULTILINE)


class Rejected(Exception):
    """A tool does not take the file."""

    def __init__(self, location: Location, message: str) -> None:
        super().__init__(message)
        self.location = location


@frozen
class PatternSource:
    """A `.td`, `.pdll` or PDL file, with the tools and include folders to read it with."""

    path: Path
    shown: str
    compiler: Compiler
    includes: Sequence[str]
    outputs: list[str] = Factory(list)
    """What the tools have printed. That covers every file that this one includes."""
    ran_ahead: dict[tuple[str, tuple[str, ...]], Completed] = Factory(dict)
    """By text and flags, the runs of the compiler that it has shared with other files."""

    @property
    def _own_folders(self) -> list[str]:
        return [str(Path(self.shown).parent), *self.includes]

    def located(self, file: str, line: int) -> Location:
        """TableGen names an included file without its folder."""
        if file in (STDIN, ""):
            return Location(self.shown, max(line, 1))
        found = (Path(folder, file) for folder in self._own_folders)
        return Location(str(next(filter(Path.is_file, found), file)), line)

    def output_of(self, done: Completed, tool: str) -> str:
        if done.succeeded:
            self.outputs.append(done.output)
            return done.output
        if diagnostic := _DIAGNOSTIC.search(done.errors):
            hint = "; -I adds a folder" * ("include file" in diagnostic[3])
            raise Rejected(self.located(diagnostic[1], int(diagnostic[2])), f"{diagnostic[3]}{hint}")
        raise Rejected(Location(self.shown, 1), f"{tool} fails on the file: {done.failure}")

    def compiled(self, text: str, flags: tuple[str, ...]) -> Completed:
        return self.ran_ahead.get((text, flags)) or self.compiler.run(text, flags)

    def run(self, tool: str, flag: str) -> str:
        """A tool that reads `.td` includes."""
        text = read_text(self.path)
        if "\0" in text:
            raise BadFile(1, "the file is not UTF-8 text")
        program = find_companion(self.compiler, tool)
        folders = [*self._own_folders, *include_folders(self.compiler.path, program)]
        command = [program, flag, *(f"-I={folder}" for folder in folders)]
        return self.output_of(run_tool(command, text.encode(errors="replace").decode(), self.compiler.timeout), tool)

"""A list of the failures that a team already knows of."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath

from attrs import evolve, frozen

from verify.asm.lexical import read_text
from verify.base.errors import Location
from verify.frontends.functions.results import FunctionResult

_COMMENT = re.compile(r"(?:^|\s)#.*")
_IN_FILE = re.compile(r"(.*\.mlir(?:bc)?)(?::+|\s+|$)\s*(.*)")


@frozen
class Expectation:
    """One line of an `--expect` file."""

    location: Location
    text: str
    file: tuple[str, ...]
    """The last parts of a path. Empty for any file."""
    function: str
    """Empty for all of the file."""

    def is_of(self, absolute_path: Path) -> bool:
        parts = absolute_path.parts
        return parts[len(parts) - len(self.file) :] == self.file

    def covers(self, result: FunctionResult) -> bool:
        return self.is_of(Path(result.location.file).absolute()) and self.function in ("", result.name)


def read_expectations(name: str) -> list[Expectation]:
    found = []
    for number, line in enumerate(read_text(Path(name)).split("\n"), 1):
        if text := _COMMENT.sub("", line).strip():
            file, function = in_file.groups() if (in_file := _IN_FILE.fullmatch(text)) else ("", text)
            found.append(Expectation(Location(name, number), text, PurePath(file).parts, function.removeprefix("@")))
    return found


def applied(
    expectations: Sequence[Expectation], results: Sequence[FunctionResult], fails: Callable[[FunctionResult], bool]
) -> tuple[list[FunctionResult], list[Expectation]]:
    """`results` with the expected failures marked, and the entries that cover none."""
    marked, used = [], set[Expectation]()
    for result in results:
        covering = [each for each in expectations if each.covers(result)] if fails(result) else []
        used.update(covering)
        marked.append(evolve(result, is_expected=bool(covering) or (result.is_xfail and fails(result))))
    return marked, [each for each in expectations if each not in used]

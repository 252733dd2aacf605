"""The files as a test's commands would leave them. What they write stays in memory."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from hashlib import sha1
from pathlib import Path

from attrs import frozen

from verify.asm.lexical import MAX_FILE_BYTES, BadFile, read_bytes
from verify.base.errors import Location
from verify.frontends.functions.commands import Stage
from verify.frontends.functions.inputs import Excerpt, Input
from verify.frontends.lit.paths import Paths, is_temporary, unknown_substitution
from verify.frontends.lit.steps import Run

_WORD_IN_A_FLAG = re.compile(r"""[^\s=,{}()'"]+""")
_DEVICES = ("/dev/null", "/dev/stdout", "/dev/stderr")
_PART = re.compile(r"(?m)^(?://|.)--- (.*)\n?")


class CannotFollow(Exception):
    """It says what is in the way."""


@frozen
class Unknown:
    """Text that only running a command would give."""

    what: str


Contents = Input | Run | Unknown | None
"""None if there is nothing."""


def joined(contents: Sequence[Contents]) -> Contents:
    some = [each for each in contents if each]
    if len(some) <= 1:
        return next(iter(some), None)
    inputs = [each for each in some if isinstance(each, Input) and not each.is_bytecode]
    if len(inputs) < len(some):
        return Unknown("a command's output joined to other text")
    whole = Input(tuple(excerpt for each in inputs for excerpt in each.excerpts))
    is_large = sum(len(each.data) for each in whole.excerpts) > MAX_FILE_BYTES
    return Unknown(f"text beyond the limit of {MAX_FILE_BYTES >> 20} MiB") if is_large else whole


class Files:
    """A view of the disk, overlaid with what the commands so far have written."""

    def __init__(self, paths: Paths, test: Input) -> None:
        self.paths = paths
        self._folder = os.getcwd()
        self._written: dict[str, Contents] = {self._path(paths.stand_in): test}

    def _path(self, word: str) -> str:
        return self.paths.resolved(word, self._folder)

    def enter(self, word: str) -> None:
        self._folder = self._path(word)

    def read(self, word: str) -> Contents:
        if substitution := unknown_substitution(word):
            return Unknown(f"the substitution {substitution}")
        return self._at(self._path(word))

    def has_written(self, word: str) -> bool:
        """Whether the file is the output of some program."""
        return isinstance(self._written.get(self._path(word)), Run | Unknown)

    def _at(self, path: str) -> Contents:
        if path in self._written or path == os.devnull:
            return self._written.get(path)
        name = self.paths.name(path)
        if is_temporary(path) or not os.path.isfile(path):
            return Unknown(f"{name}, which is no file that we can find or make")
        try:
            return Input((Excerpt(Location(name, 1), read_bytes(Path(path))),))
        except BadFile as error:
            return Unknown(f"{name} ({error})")

    def write(self, word: str, contents: Contents, appends: bool = False) -> None:
        if (path := self._path(word)) not in _DEVICES:
            self._written[path] = joined([self._written.get(path) if appends else None, contents])

    def remove(self, word: str) -> None:
        self._written = {
            path: each for path, each in self._written.items() if not Path(path).is_relative_to(self._path(word))
        }

    def spoil(self, word: str, unknown: Unknown) -> None:
        """A program may have written the temporary file that it is given, or those in such a folder."""
        if is_temporary(path := self._path(word)):
            self._written |= {each: unknown for each in (path, *self._written) if Path(each).is_relative_to(path)}

    def split(self, whole: Input, folder: str) -> None:
        """As LLVM's `split-file` does: a line `//--- NAME` starts a file."""
        preamble, *rest = _PART.split(whole.text)
        line = preamble.count("\n") + 1
        for name, text in zip(rest[::2], rest[1::2], strict=True):
            excerpt = Excerpt(whole.locate(line + 1), text.encode(errors="surrogateescape"))
            self.write(f"{folder}/{name.strip()}", Input((excerpt,)))
            line += text.count("\n") + 1

    def _is_path(self, word: str) -> bool:
        if word.startswith("-") or word in _DEVICES or not re.search("[./]", word):
            return False
        path = self._path(word)
        return word.startswith(("/", "../")) or "/../" in word or path in self._written or os.path.isfile(path)

    def _copies(self, path: str, copy: str) -> dict[str, bytes]:
        """Of a file, or of the MLIR files in a folder. Nothing if it does not exist, as when a pass is to write it."""
        held = [*self._written, *map(str, Path(path).glob("*.mlir*") if os.path.isdir(path) else ())]
        found = {f"{copy}/{os.path.basename(each)}": each for each in sorted(held) if os.path.dirname(each) == path}
        if path in self._written or os.path.isfile(path):
            found = {copy: path}
        copies = {}
        for name, each in found.items():
            contents = self._at(each)
            if isinstance(contents, Run | Unknown):
                raise CannotFollow(f"a flag that names {self.paths.name(each)}, which another command makes")
            copies[name] = contents.data if contents else b""
        return copies

    def stage(self, flags: Sequence[str], variables: Sequence[tuple[str, str]]) -> Stage:
        """Each path leads into a scratch folder, so that a pass neither writes nor runs a file of the user's."""
        copies: dict[str, bytes] = {}

        def redirected(word: re.Match[str]) -> str:
            if not self._is_path(word[0]):
                return self.paths.shown(word[0])
            path = self._path(word[0])
            name = re.sub(r"[^\w.-]", "_", os.path.basename(path), flags=re.ASCII)[-64:]
            copy = f"{sha1(os.fsencode(path)).hexdigest()[:8]}-{name}"
            copies.update(self._copies(path, copy))
            return copy

        own = tuple(_WORD_IN_A_FLAG.sub(redirected, flag) for flag in flags)
        environment = tuple((name, _WORD_IN_A_FLAG.sub(redirected, value)) for name, value in variables)
        return Stage(own, environment, tuple(copies.items()), tuple(map(self.paths.shown, flags)))

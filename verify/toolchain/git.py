"""Reads an earlier revision of a Git repository. It writes nothing, not even the index."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from verify.toolchain.compiler import Completed, ToolError, run_tool

_TIMEOUT = 120.0
_GIT = ("git", "--no-optional-locks", "-c", "diff.autoRefreshIndex=false")


def _pathspecs(suffixes: Collection[str]) -> list[str]:
    return [f":(icase)*{each}" for each in suffixes]


class Revision(Mapping[Path, bytes | None]):
    """The files that differ from those in the working tree, as they were. None is one that was not there."""

    def __init__(self, name: str, inside: Path, suffixes: Collection[str]) -> None:
        """Where the branch that is checked out has left `name`, so that later commits there are not held against it."""
        # Paths keep the spelling that the command has, whichever links lead to the repository.
        self.top, self._patterns = Path(os.path.abspath(inside)), _pathspecs(suffixes)
        if not (self.top.is_dir() and (found := self._run("rev-parse", "--show-cdup")).succeeded):
            raise ToolError(f"--since needs a Git repository, and {self.top} is in none")
        self.top = Path(os.path.abspath(self.top / found.output.strip()))
        if not (found := self._run("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")).succeeded:
            raise ToolError(f"--since: {name} is no revision of {self.top}; a shallow clone may need `git fetch`")
        self.commit = self._run("merge-base", found.output.strip(), "HEAD").output.strip() or found.output.strip()
        self._former: dict[Path, str | None] = dict(self._differences())
        self._contents: dict[Path, bytes | None] = {}

    def _run(self, *arguments: str, text: str = "") -> Completed:
        return run_tool([*_GIT, *arguments], text, _TIMEOUT, self.top)

    def _output(self, *arguments: str, text: str = "") -> str:
        done = self._run(*arguments, text=text)
        # `git grep` ends with 1 if nothing matches.
        if not (done.succeeded or (done.status == 1 and not done.errors)):
            raise ToolError(f"git {arguments[0]} fails: {done.failure}")
        return done.output

    def _differences(self) -> Iterator[tuple[Path, str | None]]:
        """Each file, with the name that it had."""
        options = ("-z", "-M", "--no-ext-diff", "--no-textconv", self.commit, "--", *self._patterns)
        words = iter(self._output("diff", "--name-status", *options).split("\0")[:-1])
        # That also lists a file of which only the time has changed.
        counted = {each.split("\t", 2)[-1] for each in self._output("diff", "--numstat", *options).split("\0")}
        for status in words:
            names = list(islice(words, 2 if status[0] in "RC" else 1))
            if names[-1] in counted:
                yield self.top / names[-1], None if status == "A" else names[0]
        for name in self._output("ls-files", "-z", "--others", "--exclude-standard", "--", *self._patterns).split("\0")[
            :-1
        ]:
            yield self.top / name, None

    def __getitem__(self, path: Path) -> bytes | None:
        if path not in self._contents:
            name = self._former[path]
            self._contents[path] = (
                None if name is None else self._output("cat-file", "blob", f"{self.commit}:{name}").encode()
            )
        return self._contents[path]

    def __contains__(self, path: object) -> bool:
        return path in self._former

    def __iter__(self) -> Iterator[Path]:
        return iter(self._former)

    def __len__(self) -> int:
        return len(self._former)

    def mentioning(self, words: Sequence[str], suffixes: Collection[str]) -> list[Path]:
        """The files of the working tree that have any of them."""
        paths = _pathspecs(suffixes)
        listed = self._output("grep", "-lzwF", "--untracked", "-f", "-", "--", *paths, text="\n".join(words))
        return [self.top / name for name in listed.split("\0")[:-1]]

"""Which entry points a change may bear on.

A declaration is touched if its tokens have changed, or if it mentions the name of one that is touched. Names are not
looked up, so this errs toward checking more.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from verify.asm.lexical import BadFile
from verify.cpp.source.files import SOURCE_SUFFIXES, Files, is_source
from verify.cpp.source.folders import absolute
from verify.cpp.source.macros import WORD
from verify.cpp.source.preprocessor import HEADER_SUFFIXES
from verify.frontends.cpp.outline import EVERYTHING, Outlined, outline
from verify.toolchain.git import Revision

_READ = (*SOURCE_SUFFIXES, *HEADER_SUFFIXES, ".inc", ".td")
_PATTERN_FILES = (".pdll", ".mlir")
_MAY_HAVE_ENTRY_POINTS = re.compile(rb"mlir|::fold\b|Pattern")
_CALLED_BY_MLIR = re.compile(
    "fold|canonicalize|matchAndRewrite|verify|verifyRegions|parse|print|runOnOperation|getCanonicalizationPatterns"
)


class _Mention(NamedTuple):
    """What a use of a touched declaration has in it."""

    name: str
    owner: str | None = None
    """A method's name is often a common word, so a file must also have its class."""
    is_macro: bool = False


def _mentions(touched: Iterable[Outlined]) -> set[_Mention]:
    """A builder is called by the name of its op."""
    called = (each for each in touched if not (each.owner and _CALLED_BY_MLIR.fullmatch(each.name)))
    return {
        _Mention(each.owner)
        if each.owner and not (each.name.isidentifier() and each.name != "build")
        else _Mention(each.name, each.owner, each.is_macro)
        for each in called
    }


class Changes:
    """Those between a revision and the working tree."""

    def __init__(self, name: str, inside: Path) -> None:
        """Raises `ToolError` if there is no such revision."""
        self._revision = Revision(name, inside, (*_READ, *_PATTERN_FILES))
        self._now = Files()
        self._outlines: dict[Path, list[Outlined]] = {}
        self._touched: dict[Path, set[Outlined]] = {}
        self._shared: set[_Mention] = set()
        before = self.earlier_files()
        self._edited = [
            path
            for path in self._revision
            if path.suffix.lower() in _READ and before.contents(path) != self._now.contents(path)
        ]
        for path in self._edited:
            old, new = Counter(self._outline(path, before)), Counter(self._current(path))
            self._touched[path] = {*(old - new), *(each for each in new - old if each.matters_if_added)}
        self._spread()

    def earlier_files(self) -> Files:
        return Files(self._revision, self._revision.commit)

    @staticmethod
    def _outline(path: Path, files: Files) -> list[Outlined]:
        try:
            return outline(path, files.text(path)) if files.exists(path) else []
        except (BadFile, RecursionError):
            return [Outlined(EVERYTHING, None, (repr(files.contents(path)),), is_internal=True)]

    def _current(self, path: Path) -> list[Outlined]:
        if path not in self._outlines:
            self._outlines[path] = self._outline(path, self._now)
        return self._outlines[path]

    def _names_in(self, path: Path) -> set[str]:
        """Those whose mention in that file touches a declaration."""
        words = set(WORD.findall((self._now.contents(path) or b"").decode(errors="replace")))
        shared = {each for each in self._shared if each.name in words and each.owner in (None, *words)}
        # What the macro of a header expands to is not in the outline.
        whole = {EVERYTHING} if any(each.is_macro for each in shared) else set()
        return whole | {each.name for each in shared | _mentions(self._touched.get(path, ()))}

    def _is_touched(self, path: Path, words: Collection[str], names: set[str]) -> bool:
        folds = {each.owner for each in self._touched.get(path, ()) if each.name == "fold"}
        return (
            EVERYTHING in names
            or not names.isdisjoint(words)
            or ("createOrFold" in words and not folds.isdisjoint(words))
        )

    def _spread_in(self, path: Path) -> None:
        while names := self._names_in(path) or ({""} if self._touched.get(path) else set()):
            touched = self._touched.setdefault(path, set())
            if not (
                more := [
                    each
                    for each in self._current(path)
                    if each not in touched and self._is_touched(path, each.tokens, names)
                ]
            ):
                return
            touched.update(more)

    def _spread(self) -> None:
        pending = list(self._edited)
        while pending:
            for path in pending:
                self._spread_in(path)
            new = (
                _mentions(each for own in self._touched.values() for each in own if not each.is_internal) - self._shared
            )
            self._shared |= new
            pending = self._revision.mentioning(sorted({each.name for each in new}), _READ) if new else []

    def files_to_check(self, named: Sequence[str]) -> list[str]:
        """Without `named`, any source in the repository. A file that is no C++ source, or is missing, stays."""

        def may_have_changed(path: Path) -> bool:
            return bool(self._touched.get(path)) and bool(
                _MAY_HAVE_ENTRY_POINTS.search(self._now.contents(path) or b"")
            )

        def is_present_source(path: Path) -> bool:
            return is_source(path) and self._now.exists(path)

        if named:
            return [
                name
                for name in named
                if not is_present_source(path := absolute(name))
                or may_have_changed(path)
                or self._revision.top not in path.parents
            ]
        return [
            os.path.relpath(path)
            for path in sorted(self._touched)
            if is_present_source(path) and may_have_changed(path)
        ]

    def bear_on(self, path: Path, name: str, words: Collection[str]) -> bool:
        """`name` is that of an entry point of the file, and `words` are those that it mentions."""
        owner, _, method = re.sub("<.*>", "", name).rpartition("::")
        is_edited = any(each.name == method and each.owner == (owner or None) for each in self._touched.get(path, ()))
        return (
            is_edited or self._is_touched(path, words, self._names_in(path)) or self._revision.top not in path.parents
        )

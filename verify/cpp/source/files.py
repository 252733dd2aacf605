"""The files of a source tree, on disk or at another revision, with a record of all that was asked of them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from hashlib import sha256
from pathlib import Path

from verify.asm.lexical import BadFile, decoded

MAX_FILE_BYTES = 8 << 20
SOURCE_SUFFIXES = (".cpp", ".cc", ".cxx")

Consulted = dict[tuple[str, str], str]
"""A digest of each answer, by its question: a file, or a folder and the pattern that was listed in it."""


def is_source(path: Path) -> bool:
    return path.suffix.lower() in SOURCE_SUFFIXES


class Files:
    """It never writes. Paths are absolute, and have no `..` in them."""

    def __init__(self, overlay: Mapping[Path, bytes | None] | None = None, revision: str = "") -> None:
        """`overlay` has the files that differ in `revision` from those on disk. None is one that is absent."""
        self.overlay, self.revision = overlay or {}, revision
        self.consulted: Consulted = {}
        self.on_answer: Callable[[Consulted], None] = lambda _: None
        """Hears of each new entry of `consulted`."""
        self._contents: dict[Path, bytes | None] = {}
        self._listings: dict[tuple[Path, str], list[Path]] = {}

    def _note(self, path: Path, pattern: str, answer: str) -> None:
        self.consulted[str(path), pattern] = answer
        self.on_answer({(str(path), pattern): answer})

    def contents(self, path: Path) -> bytes | None:
        if path not in self._contents:
            data = self._contents[path] = self.overlay[path] if path in self.overlay else _stored(path)
            self._note(path, "", "" if data is None else sha256(data).hexdigest())
        return self._contents[path]

    def exists(self, path: Path) -> bool:
        return self.contents(path) is not None

    def text(self, path: Path) -> str:
        data = self.contents(path)
        if data is None:
            raise BadFile(1, "cannot read the file")
        if len(data) > MAX_FILE_BYTES:
            raise BadFile(1, f"a C++ file has at most {MAX_FILE_BYTES} bytes")
        if "\0" in (text := decoded(data).encode(errors="replace").decode()):
            raise BadFile(1, "the file is not UTF-8 text")
        return text

    def listed(self, folder: Path, pattern: str) -> list[Path]:
        """`pattern` is `*.SUFFIX`, or `**/*.SUFFIX` for the folders below too."""
        if (folder, pattern) not in self._listings:
            suffix, is_deep = Path(pattern).suffix, pattern.startswith("**")
            added = (path for path in self.overlay if folder in (path.parents if is_deep else [path.parent]))
            found = {*folder.glob(pattern), *(path for path in added if path.suffix == suffix)}
            paths = self._listings[folder, pattern] = sorted(p for p in found if self.overlay.get(p, b"") is not None)
            self._note(folder, pattern, sha256(repr(paths).encode()).hexdigest())
        return self._listings[folder, pattern]

    def sources_in(self, folder: Path) -> list[Path]:
        return [path for suffix in SOURCE_SUFFIXES for path in self.listed(folder, f"*{suffix}")]

    def agrees_with(self, earlier: Consulted) -> bool:
        """Whether it gives the same answers."""
        for (name, pattern), answer in earlier.items():
            if (name, pattern) not in self.consulted:
                self.listed(Path(name), pattern) if pattern else self.contents(Path(name))
            if self.consulted[name, pattern] != answer:
                return False
        return True


def _stored(path: Path) -> bytes | None:
    try:
        if path.is_file():
            with path.open("rb") as stream:
                return stream.read(MAX_FILE_BYTES + 1)
    except OSError:
        pass
    return None

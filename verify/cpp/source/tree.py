"""A file with all that it can call: its headers, and the sources that define what those declare."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from pathlib import Path

from verify.asm.lexical import BadFile
from verify.base.errors import Location, Unsupported
from verify.cpp.source.declarations import Declaration, Kind, SourceFile
from verify.cpp.source.files import Files, is_source
from verify.cpp.source.folders import Folders, absolute
from verify.cpp.source.macros import Macro
from verify.cpp.source.names import Path as NamePath
from verify.cpp.source.preprocessor import Preprocessed, predefined, preprocessed

_MODELLED = re.compile(r"llvm(-c)?/.*|mlir/(IR|Support|Pass)/.*|[^./]+|std\w+\.h|(assert|math|limits|string)\.h")
"""Headers that are never read. What a fold uses of them is in our model."""
_MAX_INCLUDE_DEPTH = 60


def is_modelled(header: str) -> bool:
    return bool(_MODELLED.fullmatch(header))


@cache
def prelude() -> list[SourceFile]:
    """The parts of the model that are written in C++."""
    paths = sorted((Path(__file__).parents[1] / "library").glob("*.h"))
    sources = (preprocessed(path.read_text(encoding="utf-8"), {}, lambda _: {}) for path in paths)
    return [SourceFile(path, path.name, own, is_inlined=True) for path, own in zip(paths, sources, strict=True)]


class Tree:
    """Each file is read once, when it is first needed. No answer depends on what was asked before."""

    def __init__(self, path: Path, shown: str, folders: Folders, files: Files) -> None:
        """Raises `BadFile` if the file at `path` cannot be read."""
        self.folders, self.files, self._is_shown_whole = folders, files, os.path.isabs(shown)
        self._predefined = predefined(list(folders.definitions))
        self._loaded: dict[Path, SourceFile | None] = {}
        self._headers: dict[SourceFile, list[SourceFile]] = {}
        self._depth = 0
        self.unread: dict[Path, str] = {}
        """Why each other file could not be read."""
        self.main = self._loaded[path] = SourceFile(path, shown, self.preprocessed(files.text(path), path))

    def preprocessed(self, text: str, path: Path) -> Preprocessed:
        def include(name: str) -> Mapping[str, Macro]:
            header = self.header(name, path)
            return header.source.macros if header else {}

        self._depth += 1
        try:
            if self._depth > _MAX_INCLUDE_DEPTH:
                raise BadFile(1, f"headers are included more than {_MAX_INCLUDE_DEPTH} deep")
            return preprocessed(text, self._predefined, include)
        finally:
            self._depth -= 1

    def shown(self, path: Path) -> str:
        return str(path) if self._is_shown_whole else os.path.relpath(path)

    def file(self, path: Path) -> SourceFile | None:
        if path not in self._loaded:
            # Headers may include each other.
            self._loaded[path] = None
            try:
                self._loaded[path] = SourceFile(path, self.shown(path), self.preprocessed(self.files.text(path), path))
            except BadFile as error:
                self.unread[path] = f"{Location(self.shown(path), error.line)}: {error}"
        return self._loaded[path]

    def found(self, name: str, includer: Path) -> Path | None:
        places = (absolute(folder / name) for folder in (includer.parent, *self.folders.includes))
        return next(filter(self.files.exists, places), None)

    def header(self, name: str, includer: Path) -> SourceFile | None:
        path = None if is_modelled(name) or name.endswith(".inc") else self.found(name, includer)
        return self.file(path) if path else None

    def headers_of(self, file: SourceFile) -> list[SourceFile]:
        """The file itself, and all that it includes in the end."""
        if file not in self._headers:
            reached = self._headers[file] = [file]
            for each in reached:
                headers = (self.header(name, each.path) for name in each.source.includes)
                reached += [header for header in dict.fromkeys(headers) if header and header not in reached]
        return self._headers[file]

    @cached_property
    def missing_headers(self) -> list[str]:
        """Of those that the main file names."""
        read = (name for name in self.main.source.includes if not is_modelled(name))
        return [name for name in read if not (name.endswith(".inc") or self.found(name, self.main.path))]

    def problems(self) -> Iterator[str]:
        """The headers that are missing, and any that cannot be read."""
        for name in self.missing_headers:
            place = Location(self.main.shown, self.main.source.includes[name])
            yield f"{place}: the header {name} was not found; -I adds a folder"
        self.headers_of(self.main)
        yield from self.unread.values()

    def visible_from(self, file: SourceFile) -> list[SourceFile]:
        """A template or generated code is compiled inside the main file, and sees its headers too."""
        around = [] if is_source(file.path) else self.headers_of(self.main)[1:]
        return list(dict.fromkeys((*self.headers_of(file), *around)))

    def sources_beside(self, header: Path) -> list[Path]:
        """Those of `include/mlir/A/B/X.h` are in `lib/A/B`, or else in its own folder."""
        folders = [header.parent]
        for root in (each for each in self.folders.includes if each in header.parents):
            inside = header.parent.relative_to(root).parts
            folders += [root.parent.joinpath("lib", *inside[1:], *more) for more in ((), ("IR",), ("Utils",))]
            folders.append(root.parent.joinpath("lib", *inside))
        return [path for folder in dict.fromkeys(folders) for path in self.files.sources_in(folder)]

    def definitions(self, owner: NamePath, name: str, header: Path) -> list[Declaration]:
        """Of the functions `owner::name`, which `header` declares."""
        word = ("operator" if name.startswith("operator") else name).encode()
        near = dict.fromkeys(
            (self.main.path, header, *self.sources_beside(header), *self.sources_beside(self.main.path))
        )
        found = []
        for path in (each for each in near if each.suffix != ".td" and word in (self.files.contents(each) or b"")):
            if (file := self.file(path)) is None:
                raise Unsupported(f"{name} may be defined in a file that cannot be read: {self.unread[path]}")
            functions = (each for each in file.named(name) if each.kind is Kind.FUNCTION and each.is_defined)
            found += [each for each in functions if owner in each.owners and (path == header or not each.is_internal)]
        return found

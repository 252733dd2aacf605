"""Where the headers and sources of a file's tree are, and which release of MLIR it is."""

from __future__ import annotations

import json
import os
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import frozen

from verify.asm.lexical import BadFile
from verify.cpp.source.files import Files

_DATABASE = "compile_commands.json"
_VERSION = re.compile(r"(?:set\(|#define )LLVM_VERSION_MAJOR (\d+)")


@frozen
class Folders:
    """What a build would tell the compiler of one file."""

    includes: tuple[Path, ...]
    definitions: tuple[str, ...] = ()
    """Each as it would follow a `#define`."""
    major_version: int | None = None
    installed: tuple[Path, ...] = ()
    """Those of `includes` that came with the compiler, and have no sources beside them."""


def absolute(name: str | Path) -> Path:
    return Path(os.path.abspath(name))


def _above(file: Path) -> Iterator[Path]:
    """Its folder and those around it, up to the top of its repository. The machine's `include` is no tree's."""
    for folder in file.parents:
        if len(folder.parts) > 1 and folder not in (Path("/usr"), Path("/usr/local")):
            yield folder
        if (folder / ".git").exists():
            return


def _compiler_options(file: Path, files: Files) -> Iterator[tuple[str, str]]:
    """Its `-I` and `-D` options, from the nearest compilation database."""
    places = (folder / each / _DATABASE for folder in _above(file) for each in ("", "build"))
    if (database := next(filter(files.exists, places), None)) is None:
        return
    try:
        with database.open(encoding="utf-8-sig") as stream:
            own = [each for each in json.load(stream) if absolute(Path(each["directory"], each["file"])) == file][:1]
        commands = [(each["directory"], each.get("arguments") or shlex.split(each["command"])) for each in own]
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise BadFile(1, f"cannot read {database}: {error}") from None
    for directory, words in commands:
        for word, following in zip(words, [*words[1:], ""], strict=True):
            if found := re.fullmatch("(-I|-isystem|-iquote|-D)(.*)", word):
                given = found[2] or following
                yield ("-D", given) if found[1] == "-D" else ("-I", str(Path(directory, given)))


def folders_of(file: Path, named: Sequence[str], files: Files, installed: Sequence[Path] = ()) -> Folders:
    """`named` has the folders of `-I`, which come first. Those that are `installed` come last."""
    options = list(_compiler_options(file, files))
    listed = [*named, *(value for flag, value in options if flag == "-I")]
    # A project such as IREE has no `include`, and names its headers from a `src`.
    own = (each for folder in _above(file) for each in (folder / "include", *[folder] * (folder.name == "src")))
    includes = tuple(dict.fromkeys((*map(absolute, listed), *filter(Path.is_dir, own), *installed)))
    defined = (value.partition("=") for flag, value in options if flag == "-D")
    definitions = [f"{name} {value if sign else 1}" for name, sign, value in defined if name != "NDEBUG"]
    versions = (
        each
        for folder in includes
        for each in (folder.parent.parent / "cmake/Modules/LLVMVersion.cmake", folder / "llvm/Config/llvm-config.h")
    )
    found = next(filter(None, (_VERSION.search(files.text(each)) for each in versions if files.exists(each))), None)
    definitions += [f"LLVM_VERSION_MAJOR {found[1]}"] if found else []
    return Folders(includes, tuple(definitions), int(found[1]) if found else None, tuple(installed))

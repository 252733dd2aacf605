"""What a C++ or TableGen file declares, and which names each declaration mentions. No other file is read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from attrs import frozen

from verify.cpp.source.declarations import Kind, SourceFile
from verify.cpp.source.macros import WORD, tokens_of
from verify.cpp.source.preprocessor import predefined, preprocessed, without_comments

_RECORD_START = re.compile(r"^(?=(?:def|defm|class|multiclass|defvar|foreach|let)\b)", re.MULTILINE)
_DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(?:\\\n|[^\n])*", re.MULTILINE)
_CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*(?:if|el|undef).*", re.MULTILINE)
EVERYTHING = "*"
"""The name of what bears on all of its file, such as a using-directive."""


@frozen(cache_hash=True)
class Outlined:
    """One declaration. Two are equal if they differ only in layout and comments."""

    name: str
    owner: str | None
    """The class of a member."""
    tokens: tuple[str, ...]
    is_internal: bool = False
    is_macro: bool = False


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(each for each in tokens_of(text) if not each.isspace())


def _of_tablegen(text: str) -> Iterator[Outlined]:
    for record in _RECORD_START.split(re.sub(r"//.*", "", text))[1:]:
        record = re.sub(r'(?s)let\s+(summary|description)\s*=\s*(\[\{.*?\}\]|".*?")\s*;', "", record)
        keyword, name, *_ = *WORD.findall(record), ""
        classes = [name.partition("_")[2], *re.findall(r'Interface<\s*"(\w+)"', record)[:1]] * (keyword == "def")
        # A `let` or a `foreach` bears on the records inside it, which may be indented.
        names = re.findall(r"\bdef\s+(?:\w*?_)?(\w+)", record) if keyword in ("let", "foreach") else [name, *classes]
        yield from (Outlined(each, None, _tokens(record)) for each in names if each)


def _of_cpp(path: Path, text: str) -> Iterator[Outlined]:
    file, is_source = (
        SourceFile(path, str(path), preprocessed(text, predefined([]), lambda _: {})),
        path.suffix[1:2] == "c",
    )
    classes = {each.name: each for each in file.everything() if each.kind is Kind.RECORD}
    for each in file.everything():
        owner = (each.qualifier or each.namespace or ("",))[-1]
        is_member = owner in classes or (bool(each.qualifier) and owner[:1].isupper())
        is_local = each.is_internal if not is_member else owner in classes and is_source
        own = _tokens(f"{each.template.text if each.template else ''} {each.node.text}")
        yield Outlined(
            each.name, owner if is_member else None, own, is_source and (is_local or each.kind is not Kind.FUNCTION)
        )
    bare = without_comments(text)
    yield from (
        Outlined(found[1], None, _tokens(found[0]), is_source, is_macro=True) for found in _DEFINE.finditer(bare)
    )
    yield Outlined(
        EVERYTHING, None, (str(file.usings), *_tokens(" ".join(_CONDITIONAL.findall(bare)))), is_internal=True
    )


def outline(path: Path, text: str) -> list[Outlined]:
    """Raises `BadFile`."""
    return list(_of_tablegen(text) if path.suffix == ".td" else _of_cpp(path, text))

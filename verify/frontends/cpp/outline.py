"""What a C++ or TableGen file declares, and which names each declaration mentions. No other file is read."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from attrs import evolve, frozen

from verify.cpp.source.declarations import Declaration, Kind, SourceFile
from verify.cpp.source.files import is_source
from verify.cpp.source.macros import WORD, tokens_of
from verify.cpp.source.preprocessor import predefined, preprocessed, without_comments
from verify.cpp.source.syntax import Node
from verify.cpp.source.tree import is_modelled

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
    namespace: tuple[str, ...] = ()
    matters_if_added: bool = True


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


def _declared(declaration: Declaration, classes: Collection[str], in_source: bool) -> Iterator[Outlined]:
    name, owner = declaration.name, declaration.owner_name
    is_member = owner in classes or (bool(declaration.qualifier) and owner[:1].isupper())
    is_local = owner in classes if is_member else declaration.is_internal
    is_internal = in_source and (is_local or declaration.kind is not Kind.FUNCTION)
    tokens = _tokens(f"{declaration.template.text if declaration.template else ''} {declaration.node.text}")
    own = Outlined(name, owner if is_member else None, tokens, is_internal, namespace=declaration.namespace)
    yield own
    # No caller names an operator. What looks like a function may be the use of a macro from a header.
    if not is_member and (name.startswith("operator") or (name.isupper() and declaration.kind is Kind.FUNCTION)):
        yield evolve(own, name=EVERYTHING, is_internal=True)
        yield from (evolve(own, name=each) for each in declaration.signature.words if each[0].isupper())


def _in_order(declarations: list[Outlined]) -> Iterator[Outlined]:
    """A call sees only the overloads above it, so it matters which callers an overload comes after."""
    counts = Counter(each.name for each in declarations if each.owner is None)
    for number, each in enumerate(declarations):
        is_overloaded = each.owner is None and each.name != EVERYTHING and counts[each.name] > 1
        above = declarations[:number] if is_overloaded else []
        callers = [other.name for other in above if other.name != each.name and each.name in other.tokens]
        yield evolve(each, tokens=(*each.tokens, f"after {callers}")) if callers else each


def _undeclared(node: Node, declared: Collection[Node]) -> Iterator[str]:
    """The tokens of whatever else stands in the namespaces of a file."""
    for child in (each for each in node.children if each not in declared):
        if child.type in ("namespace_definition", "declaration_list", "template_declaration"):
            yield from _undeclared(child, declared)
        elif child.type not in ("namespace_identifier", "nested_namespace_specifier", "template_parameter_list"):
            yield from _tokens(child.text)


def _of_cpp(path: Path, text: str) -> Iterator[Outlined]:
    file = SourceFile(path, str(path), preprocessed(text, predefined([]), lambda _: {}))
    in_source = is_source(path)
    listed, bare = sorted(file.everything(), key=lambda each: each.location.line), without_comments(text)
    classes = {each.name for each in listed if each.kind is Kind.RECORD}
    yield from _in_order([own for each in listed for own in _declared(each, classes, in_source)])
    yield from (
        Outlined(found[1], None, _tokens(found[0]), in_source, is_macro=True) for found in _DEFINE.finditer(bare)
    )
    rest = *_undeclared(file.root, {each.node for each in listed}), *_tokens(" ".join(_CONDITIONAL.findall(bare)))
    # These have no words, since they are in no chain of calls.
    yield Outlined(EVERYTHING, None, (" ".join(rest),), is_internal=True)
    for header in (each for each in file.source.includes if not is_modelled(each)):
        yield Outlined(EVERYTHING, None, (f"#include {header}",), is_internal=True, matters_if_added=False)


def outline(path: Path, text: str) -> list[Outlined]:
    """Raises `BadFile`."""
    if path.suffix.lower() == ".inc":
        return [Outlined(path.name.partition(".")[0], None, _tokens(text), is_macro=True)]
    return list(_of_tablegen(text) if path.suffix.lower() == ".td" else _of_cpp(path, text))

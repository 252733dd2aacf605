"""Names as C++ writes them, such as `llvm::cast<ShapedType>`."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from verify.base.errors import Unsupported
from verify.cpp.source.syntax import Node

Path = tuple[str, ...]
"""A qualified name. Those in `mlir` count as global, as they do under the usual `using namespace mlir`."""

VALUE_NAMES = ("identifier", "qualified_identifier", "template_function")
"""The kinds of node that name something in an expression."""
CALLEE_NAMES = (*VALUE_NAMES, "primitive_type")
"""A call may also be a cast, such as `int(x)`."""
_PLAIN = (
    *("identifier", "type_identifier", "field_identifier", "namespace_identifier", "operator_name", "destructor_name"),
    *("primitive_type", "sized_type_specifier"),
)


class Part(NamedTuple):
    """What stands between two `::`."""

    name: str
    arguments: tuple[Node, ...] | None = None


class Name(NamedTuple):
    """A name that is not yet looked up."""

    parts: tuple[Part, ...]
    is_global: bool = False

    @property
    def path(self) -> Path:
        return tuple(part.name for part in self.parts)

    def __str__(self) -> str:
        return "::".join(self.path)


@cache
def name_of(node: Node) -> Name:
    if node.type in _PLAIN:
        return Name((Part(("" if node.type == "operator_name" else " ").join(node.text.split())),))
    if node.type in ("template_function", "template_type", "template_method"):
        return Name((Part(node["name"].text, tuple(node["arguments"].children)),))
    if node.type in ("dependent_name", "dependent_type"):
        return name_of(node.children[0])
    if node.type == "operator_cast":
        return Name((Part(f"operator {node['type'].text}"),))
    if node.type == "nested_namespace_specifier":
        return Name(tuple(part for each in node.children for part in name_of(each).parts))
    if node.type != "qualified_identifier":
        raise Unsupported(f"a {node.described} has no model as a name")
    scope = name_of(node["scope"]).parts if "scope" in node.fields else ()
    return Name((*scope, *name_of(node.each("name")[-1]).parts), is_global=not scope)


def outside_mlir(path: Path) -> Path:
    return path[1:] if path[:1] == ("mlir",) else path


def path_of(text: str) -> Path:
    return outside_mlir(tuple(filter(None, text.split("::"))))

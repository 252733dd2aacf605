"""Parses C++ with tree-sitter."""

from __future__ import annotations

import re
from functools import cache

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

from verify.base.errors import Unsupported

_QUOTE_LIMIT = 160


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_cpp.language()))


@cache
def parsed_function(text: str) -> Node:
    """`text` is the definition of one function."""
    root = _parser().parse(text.encode()).root_node
    if root.has_error or [node.type for node in children(root)] != ["function_definition"]:
        raise Unsupported("it does not parse as C++")
    return children(root)[0]


def parsed_expression(text: str) -> Node:
    body = children(part(parsed_function(f"auto f() {{ return {text}\n; }}"), "body"))
    if len(body) != 1 or not children(body[0]):
        raise Unsupported("it is not one expression")
    return children(body[0])[0]


def children(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def part(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    if child is None:
        raise Unsupported(f"this form of {described(node)} has no model")
    return child


def text_of(node: Node) -> str:
    return (node.text or b"").decode()


def described(node: Node) -> str:
    return node.type.replace("_", " ")


def type_name(node: Node) -> str:
    """Without `const`, `&` and `*`, which change nothing for a handle."""
    return " ".join(re.sub(r"\bconst\b|[&*]", " ", text_of(node)).split())


def name_and_templates(node: Node) -> tuple[str, tuple[str, ...] | None]:
    """Of what is called, such as `llvm::cast<ShapedType>`."""
    if found := re.fullmatch(r"(?:::)?std::numeric_limits<(.*)>::(\w+)", text_of(node)):
        return f"numeric_limits::{found[2]}", (" ".join(found[1].split()),)
    last = node
    while last.type in ("qualified_identifier", "dependent_name"):
        last = children(last)[-1]
    name = "".join(re.sub(r"^template\b", "", text_of(node)).partition("<")[0].split())
    if last.type not in ("template_function", "template_method"):
        if "<" in text_of(node):
            raise Unsupported("a member of a template has no model")
        return name, None
    templates = tuple(map(type_name, children(part(last, "arguments"))))
    if not templates:
        raise Unsupported("a template without arguments has no model")
    return name, templates


def quoted(text: str) -> str:
    line = " ".join(text.split())
    return f"`{line if len(line) <= _QUOTE_LIMIT else line[:_QUOTE_LIMIT] + '…'}`"

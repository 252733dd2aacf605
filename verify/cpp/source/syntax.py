"""Parses C++ with tree-sitter, and mends what it reads wrongly for not knowing which names are types."""

from __future__ import annotations

import re
from collections.abc import Iterator, Set
from functools import cache, cached_property

import tree_sitter
import tree_sitter_cpp

from verify.base.errors import Unsupported
from verify.cpp.source.preprocessor import without_comments

EMPTY_BRACES = "__empty_braces"
"""Stands for the `{}` of a default argument, which the grammar lacks."""

WORDS = {"and": "&&", "or": "||", "not": "!", "xor": "^", "bitand": "&", "bitor": "|", "compl": "~", "not_eq": "!="}
"""The other spellings of operators."""

_MAX_REPAIRS = 20
_LESS_THAN = b"<=/*<*/"
"""A `<` that can start no template. It binds as `<` does, and no other comment is left in the text."""
_ONE_WORD_TYPES = {"unsigned": "uint32_t", "signed": "int32_t", "long": "int64_t", "short": "int16_t"}
_TEMPLATES = ("template_function", "template_type", "template_method")
_DECLARES = ("declaration", "parameter_declaration", "optional_parameter_declaration", "for_range_loop")


class Node:
    """A node of the syntax tree. It keeps what it has looked up, since a fold is run once for each path."""

    def __init__(self, node: tree_sitter.Node) -> None:
        self._node = node
        self.type = node.type

    @cached_property
    def _named(self) -> list[tuple[str | None, Node]]:
        node = self._node
        own = ((node.field_name_for_child(number), child) for number, child in enumerate(node.children))
        return [(name, Node(child)) for name, child in own if child.type != "comment"]

    @cached_property
    def children(self) -> list[Node]:
        """Without keywords and punctuation."""
        return [child for _, child in self._named if child._node.is_named]

    @cached_property
    def fields(self) -> dict[str, Node]:
        """The first of each name."""
        return {name: child for name, child in reversed(self._named) if name}

    def each(self, field: str) -> list[Node]:
        return [child for name, child in self._named if name == field]

    def __getitem__(self, field: str) -> Node:
        if field not in self.fields:
            raise Unsupported(f"this form of {self.described} has no model")
        return self.fields[field]

    def child(self, type_: str) -> Node | None:
        return next((child for child in self.children if child.type == type_), None)

    @cached_property
    def keywords(self) -> frozenset[str]:
        """Those that stand directly in it, such as `static` and `const`, and its punctuation."""
        kinds = ("storage_class_specifier", "type_qualifier", "explicit_function_specifier")
        return frozenset(each.text for _, each in self._named if not each._node.is_named or each.type in kinds)

    @cached_property
    def text(self) -> str:
        return (self._node.text or b"").replace(_LESS_THAN, b"<").decode().replace(f"{EMPTY_BRACES}()", "{}")

    @cached_property
    def operator(self) -> str:
        sign = self["operator"]
        is_mended = sign.text == "<=" and (after := sign._node.next_sibling) is not None and after.text == b"/*<*/"
        return "<" if is_mended else sign.text

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"[A-Za-z_$][\w$]*", self.text))

    @cached_property
    def line(self) -> int:
        return self._node.start_point[0] + 1

    @property
    def place(self) -> int:
        """Later nodes of a file have larger ones."""
        return self._node.start_byte

    @property
    def last_line(self) -> int:
        return self._node.end_point[0] + 1

    @property
    def described(self) -> str:
        return self.type.replace("_", " ")

    def descendants(self) -> Iterator[Node]:
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.children)

    @cached_property
    def error_line(self) -> int | None:
        """That of the first thing in it which does not parse."""
        node = self._node
        if not node.has_error:
            return None
        while inner := next((child for child in node.children if child.has_error), None):
            node = inner
        return node.start_point[0] + 1


@cache
def _parser() -> tree_sitter.Parser:
    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_cpp.language()))


def parsed(text: str, first_line: int = 1) -> Node:
    """`text` has no comments. The bodies of its functions need `repaired` before they are run."""
    text = re.sub(
        r"(?<![=!<>])=\s*\{\s*\}(?=\s*[,)])", lambda found: f"= {EMPTY_BRACES}()" + "\n" * found[0].count("\n"), text
    )
    text = re.sub(
        r"(?<=[(,=?:+*/<>&|-])(\s*)(unsigned|signed|long|short)(?=[({])", lambda m: m[1] + _ONE_WORD_TYPES[m[2]], text
    )
    return Node(_parser().parse(b"\n" * (first_line - 1) + text.encode(errors="replace")).root_node)


def innermost_declarator(declarator: Node) -> Node:
    """The name that it declares, or its structured binding."""
    while declarator.type in ("reference_declarator", "pointer_declarator", "init_declarator", "array_declarator"):
        declarator = declarator.fields.get("declarator") or declarator.children[-1]
    return declarator


def _variables(root: Node) -> dict[str, int]:
    """Where each is first declared."""
    places: dict[str, int] = {}
    for node in root.descendants():
        names = [innermost_declarator(each) for each in node.each("declarator")] if node.type in _DECLARES else []
        for name in [node["left"]] if node.type == "lambda_capture_initializer" else names:
            for each in name.children if name.type == "structured_binding_declarator" else [name]:
                places.setdefault(each.text, each._node.start_byte)
    return places


def _is_comparison(template: Node, is_variable: bool, values: Set[str]) -> bool:
    """Such as `i < 0 || i > (n)`."""
    listed = template["arguments"]
    is_logical = any(each.type == "binary_expression" and each.operator in ("&&", "||") for each in listed.children)
    parent = template._node.parent
    is_alone = template.type != "template_method" and parent is not None and parent.type != "qualified_identifier"
    return is_logical or (
        is_variable if is_alone else template.type == "template_method" and template["name"].text in values
    )


def _is_call(descriptor: Node) -> bool:
    """`(int(x)) - 1` also reads as a cast to a function, which C++ does not have."""
    declarator = descriptor.fields.get("declarator")
    return (
        declarator is not None and declarator.type == "abstract_function_declarator" and len(declarator.children) == 1
    )


def _last_in_parentheses(node: Node) -> Node | None:
    """The name, if the expression ends in `(name)`."""
    while node.type in ("binary_expression", "unary_expression", "pointer_expression", "cast_expression"):
        node = node.children[-1]
    is_name = node.type == "parenthesized_expression" and node.children[0].type == "identifier"
    return node.children[0] if is_name else None


def _repairs(
    body: Node, variables: dict[str, int], values: Set[str], types: Set[str]
) -> Iterator[tuple[int, int, bytes]]:
    """Each is a range of bytes, and what takes its place."""

    def is_variable(name: Node) -> bool:
        return (
            name.text.rpartition("::")[2] in values
            or variables.get(name.text, name._node.start_byte) < name._node.start_byte
        )

    def enclosed(node: Node) -> Iterator[tuple[int, int, bytes]]:
        yield node._node.start_byte, node._node.start_byte, b"("
        yield node._node.end_byte, node._node.end_byte, b")"

    for node in body.descendants():
        if (
            node.type in _TEMPLATES
            and "arguments" in node.fields
            and _is_comparison(node, is_variable(node["name"]), values)
        ):
            yield node["arguments"]._node.start_byte, node["arguments"]._node.start_byte + 1, _LESS_THAN
        elif node.type == "cast_expression" and (is_variable(node["type"]["type"]) or _is_call(node["type"])):
            yield from enclosed(node["type"])
        elif node.type == "assignment_expression" and node["left"].type == "conditional_expression":
            # In `c ? x : y = 1` the assignment is a part of the last arm.
            yield node["left"]["alternative"].place, node["left"]["alternative"].place, b"("
            yield node._node.end_byte, node._node.end_byte, b")"
        elif node.type in ("binary_expression", "call_expression") and (name := _last_in_parentheses(node.children[0])):
            # `(T)-x` also reads as a difference. With `const` it can only be a cast.
            if (name.text in types or name.text in _ONE_WORD_TYPES) and name.text not in variables:
                yield name._node.start_byte, name._node.start_byte, b"const "
        elif node.type == "declaration":
            # `Builder b(getContext());` also reads as the declaration of a function.
            for declarator in (each for each in node.each("declarator") if each.type == "function_declarator"):
                for parameter in declarator["parameters"].children[:1]:
                    yield from enclosed(parameter)


def _with_first_assignments_enclosed(text: bytes) -> bytes:
    """The grammar lacks `(x = 1, y)`, and has `((x = 1), y)`."""
    edits: list[tuple[int, bytes]] = []
    opened: list[tuple[int | None, bool]] = []
    previous = b""
    for token in re.finditer(rb"\w+|[=!]=|<<=|>>=|[<>]=|\S", text):
        if token[0] in (b"(", b"[", b"{"):
            is_call = re.fullmatch(rb"\w+|\]", previous) and previous not in (b"return", b"if", b"while", b"else")
            opened.append((token.end() if token[0] == b"(" and not is_call else None, False))
        elif opened and token[0] in (b")", b"]", b"}"):
            opened.pop()
        elif opened and token[0] in (b"=", b"<<=", b">>="):
            opened[-1] = opened[-1][0], True
        elif opened and token[0] in (b",", b";"):
            (start, assigns), opened[-1] = opened[-1], (None, False)
            edits += [(start, b"("), (token.start(), b")")] if start and assigns and token[0] == b"," else []
        previous = token[0]
    for place, bracket in sorted(edits, reverse=True):
        text = text[:place] + bracket + text[place:]
    return text


def _only_function(text: str, first_line: int) -> Node | None:
    found = parsed(text, first_line).children
    return found[0] if [each.type for each in found] == ["function_definition"] else None


def repaired(body: Node, parameters: Node, values: Set[str] = frozenset(), types: Set[str] = frozenset()) -> Node:
    """The body of a function, parsed as a compiler would. Raises `Unsupported` if it does not parse.

    `values` and `types` have the names from outside it that are known to be the one or the other.
    """
    names = ", ".join(f"int {name}" for name in _variables(parameters) if name.isidentifier())
    text = f"void f({names}) ".encode() + (body._node.text or b"")
    for _ in range(_MAX_REPAIRS):
        function = _only_function(text.decode(), body.line)
        if (function is None or function.error_line) and (mended := _with_first_assignments_enclosed(text)) != text:
            text = mended
            continue
        if function is None:
            break
        edits = sorted(_repairs(function["body"], _variables(function), values, types), reverse=True)
        if not edits:
            if function.error_line is None:
                return function["body"]
            body = function
            break
        padding = body.line - 1
        for start, end, replacement in edits:
            text = text[: start - padding] + replacement + text[end - padding :]
    raise SyntaxFault(line=body.error_line or body.line)


class SyntaxFault(Unsupported):
    """Some C++ does not parse."""

    def __init__(self, reason: str = "it does not parse as C++", line: int = 1) -> None:
        super().__init__(reason)
        self.line = line


@cache
def parsed_function(text: str) -> tuple[Node, Node]:
    """The definition of one function, and its repaired body."""
    function = _only_function(without_comments(text), 1)
    if function is None or function["declarator"].error_line or "parameters" not in function["declarator"].fields:
        raise SyntaxFault
    return function, repaired(function["body"], function["declarator"]["parameters"])


def parsed_expression(text: str) -> Node:
    body = parsed_function(f"auto f() {{ return {text}\n; }}")[1].children
    if len(body) != 1 or not body[0].children:
        raise Unsupported("it is not one expression")
    return body[0].children[0]

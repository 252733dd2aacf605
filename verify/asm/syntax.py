"""Parses the generic form as `mlir-opt` prints it. Types and attributes stay text until an op asks for them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from attrs import Factory, define, frozen

STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
BRACKET = rf"{STRING}|->| [<>]= |[][(){{}}<>]"
"""It also matches the tokens that hold a bracket and are none."""
OPENING, CLOSING = frozenset("([{<"), frozenset(")]}>")

_BRACKET = re.compile(BRACKET)
_BRACKET_OR_COMMA = re.compile(f"{BRACKET}|,")
_BRACKET_OR_SPACE = re.compile(rf"{BRACKET}|\s")
_SPACE = re.compile(r"\s*(?://.*\s*)*")
_OP = re.compile(rf"(?:(%[^=\n]+) = )?({STRING})\(([^)]*)\)(?:\[([^]]*)\])?")
_LABEL = re.compile(r"\^[\w$.-]+")
_ALIAS = re.compile(r"([#!][\w$-]+) = ")
_ALIAS_USE = re.compile(rf"{STRING}|[#!][\w$.-]+(?![\w$.<-])")
_ENTRY = re.compile(rf"({STRING}|[^\s=]+)(?: = )?")
_BLOB = re.compile(rf"({STRING}|[\w$.-]+): ({STRING})")
_PLACE = re.compile(rf"({STRING}):(\d+)")
_SPLIT = re.compile(r"within split at (.*):(\d+) offset ")


class MalformedOutput(Exception):
    """The compiler printed something that is not the generic form."""


@define(eq=False)
class BlockSyntax:
    """A block, as text."""

    arguments: list[tuple[str, str]]
    """The name and the type of each."""
    ops: list[OpSyntax]
    label: str = ""


@define(eq=False)
class OpSyntax:
    """An op of any dialect, as text. Nothing about it has been checked but its grammar."""

    name: str
    results: list[str]
    """As their uses spell them, such as `%0#1`."""
    operands: list[str]
    successors: str = ""
    properties: dict[str, str] = Factory(dict)
    attributes: dict[str, str] = Factory(dict)
    """The discardable ones. A unit attribute is empty, here and above."""
    regions: list[list[BlockSyntax]] = Factory(list)
    operand_types: list[str] = Factory(list)
    result_types: list[str] = Factory(list)
    file: str = ""
    line: int = 0
    """An op whose location names no line has that of the op around it."""

    def children(self) -> Iterator[OpSyntax]:
        return (op for region in self.regions for block in region for op in block.ops)

    def walk(self) -> Iterator[OpSyntax]:
        yield self
        for child in self.children():
            yield from child.walk()


@frozen(eq=False)
class Document:
    """The top-level ops of a file, and the resources that follow them."""

    ops: list[OpSyntax]
    resources: Mapping[str, str]
    """Each blob as hexadecimal text, by the name that attributes spell it with."""


def unquoted(text: str) -> str:
    """The contents of a string, or a bare name as it is."""
    if not text.startswith('"'):
        return text
    escaped = re.sub(
        rb"\\([0-9A-F]{2}|\\)", lambda m: bytes.fromhex(m[1].replace(b"\\", b"5C").decode()), text.encode()
    )
    return escaped[1:-1].decode(errors="replace")


def _at_top_level(pattern: re.Pattern[str], text: str, start: int) -> Iterator[re.Match[str]]:
    """The matches outside brackets, and each bracket that closes the outermost."""
    depth = 0
    for token in pattern.finditer(text, start):
        depth += (token[0] in OPENING) - (token[0] in CLOSING)
        if depth <= 0:
            yield token


def end_of_brackets(text: str, start: int) -> int:
    """Just past the bracket that closes the one at `start`."""
    for token in _at_top_level(_BRACKET, text, start):
        return token.end()
    raise MalformedOutput("a bracket is not closed")


def items(text: str) -> list[str]:
    """Splits at the commas outside brackets and strings."""
    if "," not in text:
        return [text.strip()] if text.strip() else []
    cuts = [token.start() for token in _at_top_level(_BRACKET_OR_COMMA, text, 0) if token[0] == ","]
    return [text[start + 1 : end].strip() for start, end in zip([-1, *cuts], [*cuts, len(text)], strict=True)]


def dictionary(text: str) -> dict[str, str]:
    """The entries of `{a = 1, b}`."""
    entries = ((_ENTRY.match(item), item) for item in items(text[1:-1]))
    return {unquoted(key[1]): item[key.end() :] for key, item in entries if key}


def function_type(text: str) -> tuple[list[str], list[str]]:
    """The inputs and the results."""
    end = end_of_brackets(text, 0)
    results = text[end:].removeprefix(" -> ")
    return items(text[1 : end - 1]), items(results[1:-1]) if results.startswith("(") else [results]


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0
        self._aliases: dict[str, str] = {}
        self._location_aliases: dict[str, str] = {}
        self._locations: dict[OpSyntax, str] = {}
        self._signatures: dict[str, tuple[list[str], list[str]]] = {}

    def _skip_space(self) -> None:
        self._take(_SPACE)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self._text, self._at)
        self._at = found.end() if found else self._at
        return found

    def _accept(self, token: str) -> bool:
        found = self._text.startswith(token, self._at)
        self._at += len(token) * found
        return found

    def _malformed(self) -> MalformedOutput:
        return MalformedOutput(f"cannot read {self._text[self._at : self._at + 60]!r} as the generic form")

    def _expect(self, token: str) -> None:
        if not self._accept(token):
            raise self._malformed()

    def _up_to(self, end: int) -> str:
        text, self._at = self._text[self._at : end], end
        if self._aliases and ("#" in text or "!" in text):
            return _ALIAS_USE.sub(lambda use: self._aliases.get(use[0], use[0]), text)
        return text

    def _bracketed(self, lead: str) -> str:
        """The brackets that `lead` opens with its last character, or nothing if the text does not go on so."""
        if not self._accept(lead):
            return ""
        self._at -= 1
        return self._up_to(end_of_brackets(self._text, self._at))

    def _until(self, *stops: str) -> str:
        tokens = _at_top_level(_BRACKET_OR_SPACE, self._text, self._at)
        return self._up_to(next((token.start() for token in tokens if token[0] in stops), len(self._text)))

    def document(self) -> Document:
        ops, resources = [], {}
        self._skip_space()
        while self._at < len(self._text):
            if alias := self._take(_ALIAS):
                value = self._until("\n")
                (self._location_aliases if value.startswith("loc(") else self._aliases)[alias[1]] = value
            elif self._accept("{-#"):
                resources = {key: data[1:-1] for key, data in _BLOB.findall(self._text, self._at)}
                break
            else:
                ops.append(self._op())
            self._skip_space()
        for op in ops:
            self._locate(op, ("", 0))
        return Document(ops, resources)

    def _op(self) -> OpSyntax:
        head = self._take(_OP)
        if head is None:
            raise self._malformed()
        results = []
        for name, _, count in (group.partition(":") for group in items(head[1] or "")):
            results += [f"{name}#{number}" for number in range(int(count))] if count else [name]
        op = OpSyntax(unquoted(head[2]), results, head[3].split(", ") if head[3] else [], head[4] or "")
        if properties := self._bracketed(" <")[1:-1]:
            op.properties = dictionary(properties) if properties.startswith("{") else {"properties": properties}
        if self._accept(" ({"):
            op.regions.append(self._region())
            while self._accept(", {"):
                op.regions.append(self._region())
            self._expect(")")
        op.attributes = dictionary(self._bracketed(" {"))
        self._expect(" : ")
        inputs = self._bracketed("(")
        self._expect(" -> ")
        signature = inputs + " -> " + self._until(" ", "\n")
        if signature not in self._signatures:
            self._signatures[signature] = function_type(signature)
        op.operand_types, op.result_types = self._signatures[signature]
        self._locations[op] = self._bracketed(" loc(")
        return op

    def _region(self) -> list[BlockSyntax]:
        blocks: list[BlockSyntax] = []
        self._skip_space()
        while not self._accept("}"):
            if label := self._take(_LABEL):
                arguments = (item.partition(" loc(")[0].partition(": ") for item in items(self._bracketed("(")[1:-1]))
                blocks.append(BlockSyntax([(name, type_) for name, _, type_ in arguments], [], label[0]))
                self._expect(":")
            else:
                blocks = blocks or [BlockSyntax([], [])]
                blocks[-1].ops.append(self._op())
            self._skip_space()
        return blocks

    def _place(self, location: str) -> tuple[str, int] | None:
        if place := _PLACE.search(location):
            file, line = unquoted(place[1]), int(place[2])
            # Some releases count from the start of a split.
            split = _SPLIT.fullmatch(file)
            return (split[1], int(split[2]) + line - 1) if split else (file, line)
        parts = (self._place(self._location_aliases.get(use, "")) for use in _ALIAS_USE.findall(location))
        return next(filter(None, parts), None)

    def _locate(self, op: OpSyntax, outer: tuple[str, int]) -> None:
        op.file, op.line = place = self._place(self._locations[op]) or outer
        for child in op.children():
            self._locate(child, place)


def parse(text: str) -> Document:
    """`text` is from `--mlir-print-op-generic`, with or without `--mlir-print-debuginfo`. Aliases are expanded."""
    return _Parser(text).document()

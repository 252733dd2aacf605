"""What can be told of a user's file without parsing it: its comments and where its functions lie."""

from __future__ import annotations

import io
import re
from pathlib import Path
from typing import BinaryIO

from attrs import frozen

from verify.asm.syntax import BRACKET, CLOSING, OPENING, STRING, MalformedOutput, end_of_brackets, unquoted

MAX_FILE_BYTES = 16 << 20
MAX_NESTING = 200

_STRING_OR_COMMENT = re.compile(rf"({STRING})|//.*")
# A location that is an attribute, or part of an op's own syntax, has to stay.
_STRING_OR_LOCATION = re.compile(rf"{STRING}|[=,<([{{]\s*loc\b|(?<![\w.@%#!$])(loc)\s*\((?!\s*\[)")
_BRACKET = re.compile(BRACKET)
# MLIR takes a null for a space, but one at the very start is a sign of UTF-16.
_NOT_TEXT = re.compile("\\A.?\0|[\udc80-\udcff]")
_NAME = rf"{STRING}|[\w$.-]+"
_FUNCTION = re.compile(rf'("\w+\.func")\s*\(|(?<![\w.@])(?:func|util|tt)\.func\s+(?:\w+\s+)?@({_NAME})|{STRING}')
_GENERIC_NAME = re.compile(rf"\bsym_name\s*=\s*({STRING})")
_GENERIC_BODY = re.compile(r"\(\s*\{\s*[^\s}]")
_TOKEN = re.compile(rf"\s*(->|{STRING}|[!\w$.]+|\S)")
_SYMBOL = re.compile(rf"@({_NAME})")


class BadFile(Exception):
    """A file that cannot be split into functions, with the line at fault."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def read_stream(stream: BinaryIO) -> bytes:
    data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise BadFile(1, f"the file is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
    return data


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return read_stream(file)
    except OSError as error:
        raise BadFile(1, f"cannot read the file: {error.strerror}") from None


def decoded(data: bytes) -> str:
    """Bytes that are not UTF-8 are kept, since they do no harm in a comment."""
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="surrogateescape").read()


def read_text(path: Path) -> str:
    return decoded(read_bytes(path))


def blank(text: str) -> str:
    return "\n" * text.count("\n")


def _without_locations(code: str) -> str:
    kept, start = [], 0
    for token in _STRING_OR_LOCATION.finditer(code):
        if token[1] and token.start() >= start:
            try:
                end = end_of_brackets(code, token.end() - 1)
            except MalformedOutput:
                break
            kept += [code[start : token.start()], blank(code[token.start() : end])]
            start = end
    return "".join([*kept, code[start:]])


def plain_code(text: str) -> str:
    """Without comments and written locations, and with each line where it was. So the compiler names those lines."""
    code = _STRING_OR_COMMENT.sub(lambda token: token[1] or "", text)
    if stray := _NOT_TEXT.search(code):
        raise BadFile(line_at(code, stray.start()), "the file is not UTF-8 text")
    depth = 0
    for token in _BRACKET.finditer(code):
        depth = max(depth + (token[0] in OPENING) - (token[0] in CLOSING), 0)
        if depth > MAX_NESTING:
            raise BadFile(line_at(code, token.start()), f"brackets are nested beyond the limit of {MAX_NESTING}")
    return _without_locations(code)


@frozen
class Span:
    """The text of one function that is written as `func.func` is."""

    name: str
    start: int
    end: int
    body: int
    """Where its region starts in custom syntax. Otherwise `end`."""
    has_body: bool


def _extent(code: str, at: int, is_generic: bool) -> tuple[int, int]:
    """From the arguments of a function on: where its body starts, and where it ends."""
    previous = ""
    while token := _TOKEN.match(code, at):
        word = token[1]
        if word in ("(", "<", "{"):
            at = end_of_brackets(code, token.start(1))
            if word == "{" and previous != "attributes" and not is_generic:
                return token.start(1), at
        elif previous == "->" or word in ("->", "attributes", ":"):
            at = token.end()
        else:
            break
        previous = word
    return at, at


def function_spans(code: str) -> list[Span]:
    """Of plain code. If its brackets do not match, there are none."""
    spans: list[Span] = []
    for head in _FUNCTION.finditer(code):
        if (head[1] or head[2]) and (not spans or head.start() >= spans[-1].end):
            try:
                body, end = _extent(code, head.end(1 if head[1] else 2), is_generic=bool(head[1]))
            except MalformedOutput:
                return []
            names = [head[2]] if head[2] else _GENERIC_NAME.findall(code, head.start(), end)
            has_body = body < end or _GENERIC_BODY.search(code, head.start(), end) is not None
            spans.append(Span(unquoted(names[0]) if names else "", head.start(), end, body, has_body))
    return spans


def symbols_in(code: str) -> set[str]:
    return set(map(unquoted, _SYMBOL.findall(code)))

"""Reads the patterns of a `.pdll` file, with the C++ in it."""

from __future__ import annotations

import re

from verify.asm.lexical import line_at, read_text
from verify.base.errors import Location
from verify.cpp.code import Code
from verify.frontends.pdl.reader import patterns_in
from verify.frontends.rules.pattern import Pattern
from verify.toolchain.sources import PatternSource

_FUNCTION = re.compile(
    r"^static ([^\n(]*?) ([^\s(]+)PDLFn(\(.*?\n\})\s*(?=^static [^\n]*PDLFn\(|^namespace \{\n\nstruct )",
    re.MULTILINE | re.DOTALL,
)


def _inline_code(source: PatternSource) -> dict[str, Code]:
    """From the generated C++, which alone says what class each parameter has."""
    code: dict[str, Code] = {}
    text = read_text(source.path)
    for result, name, rest in _FUNCTION.findall(source.run("mlir-pdll", "-x=cpp")):
        declaration = re.search(rf"\b(?:Constraint|Rewrite)\s+{re.escape(name)}\b", text)
        location = Location(source.shown, line_at(text, declaration.start())) if declaration else None
        code[name] = Code(f"{'void' if result == 'void' else 'auto'} function{rest}", location)
    return code


def read_pdll(source: PatternSource) -> list[Pattern]:
    text, code = source.run("mlir-pdll", "-x=mlir"), _inline_code(source)
    return patterns_in(source, text, code)

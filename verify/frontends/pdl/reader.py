"""Reads the patterns of a `.mlir` or `.pdll` file."""

from __future__ import annotations

import re
from collections.abc import Mapping

from attrs import evolve

from verify.asm.lexical import line_at, plain_code, read_text
from verify.asm.syntax import OpSyntax, unquoted
from verify.base.errors import Location, Unsupported
from verify.cpp.code import Code
from verify.frontends.pdl.lowering import Program, lowered
from verify.frontends.pdl.machine import Machine
from verify.frontends.rules.pattern import Pattern
from verify.toolchain.sources import PatternSource

_FUNCTION = re.compile(
    r"^static ([^\n(]*?) ([^\s(]+)PDLFn(\(.*?\n\})\s*(?=^static [^\n]*PDLFn\(|^namespace \{\n\nstruct )",
    re.MULTILINE | re.DOTALL,
)


def _pattern(source: PatternSource, op: OpSyntax, program: Program | None, code: Mapping[str, Code]) -> Pattern:
    name = unquoted(op.properties.get("sym_name", ""))
    pattern = Pattern(name, source.located(op.file, op.line), source.compiler.modelled_as)
    if program is None:
        return evolve(pattern, problem=Unsupported("a pattern that searches among the users of a value has no model"))
    if "rootKind" not in program.match.properties:
        return evolve(pattern, problem=Unsupported("an op that the pattern does not name has no model"))
    named = [program.match.properties["rootKind"], *(each.properties.get("opName") for each in op.walk())]
    ops = tuple(map(unquoted, filter(None, named)))
    return evolve(pattern, ops=ops, apply=lambda root, natives: Machine(program, code, natives).run(root))


def read_pdl(source: PatternSource) -> list[Pattern]:
    return [_pattern(source, *each, {}) for each in lowered(source, plain_code(read_text(source.path)))]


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
    return [_pattern(source, *each, code) for each in lowered(source, text)]

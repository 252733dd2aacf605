"""Reads the patterns of a `.mlir` file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from attrs import evolve

from verify.asm.lexical import plain_code, read_text
from verify.asm.syntax import OpSyntax, unquoted
from verify.base.errors import Unsupported
from verify.frontends.pdl.lowering import Program, lowered
from verify.frontends.pdl.machine import Machine
from verify.frontends.rules.pattern import Pattern
from verify.toolchain.sources import PatternSource

if TYPE_CHECKING:
    from verify.cpp.code import Code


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


def patterns_in(source: PatternSource, text: str, code: Mapping[str, Code]) -> list[Pattern]:
    """`text` is PDL, and `code` has the natives that come with it."""
    return [_pattern(source, *each, code) for each in lowered(source, text)]


def read_pdl(source: PatternSource) -> list[Pattern]:
    return patterns_in(source, plain_code(read_text(source.path)), {})

"""Reads pattern files before any worker starts, so that MLIR's tools run once for a file."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from verify.asm.lexical import read_text
from verify.frontends.pattern_files import read_patterns
from verify.frontends.rules.rule import Location
from verify.prove.results import Result
from verify.run.cache.store import digest
from verify.run.loader import RuleFile, file_error
from verify.toolchain.compiler import ToolError, find_compiler
from verify.toolchain.sources import PatternSource, Rejected


def with_patterns(
    files: Sequence[RuleFile], mlir_opt: str | None, includes: Sequence[str]
) -> tuple[list[RuleFile], list[Result]]:
    """The files that are ready to load, and an error for each of the others."""
    python = tuple(file for file in files if file.is_python)
    try:
        compiler = find_compiler(mlir_opt)
        release = compiler.modelled_as
    except ToolError as error:
        return list(python), [file_error(Location(file.shown, 1), str(error)) for file in files if not file.is_python]
    ready, errors = [], []
    for file in files:
        try:
            source = PatternSource(file.path, file.shown, compiler, includes)
            if not file.is_python:
                patterns = read_patterns(source)
                transcript = digest(source.outputs, read_text(file.path), release)
                file = evolve(file, patterns=patterns, companions=python, transcript=transcript, compiler=compiler)
            ready.append(file)
        except Rejected as rejected:
            errors.append(file_error(rejected.location, str(rejected)))
    return ready, errors

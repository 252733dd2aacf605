"""Reads pattern files before any worker starts, so that MLIR's tools run once for a file."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from verify.asm.lexical import read_text
from verify.base.errors import Location
from verify.frontends.pattern_files import read_ahead, read_patterns, read_schemas
from verify.frontends.rules.results import Result
from verify.ir.schema import OpSchema
from verify.ods.schemas import Schemas
from verify.run.cache.store import digest
from verify.run.loader import RuleFile, file_error, with_companions
from verify.toolchain.compiler import ToolError, find_compiler
from verify.toolchain.sources import PatternSource, Rejected


def with_patterns(
    files: Sequence[RuleFile], mlir_opt: str | None, includes: Sequence[str], ods: Sequence[RuleFile] = ()
) -> tuple[list[RuleFile], list[Result]]:
    """The files that are ready to load, and an error for each of the others. Of `ods`, only the ops are read."""
    python = [file for file in files if file.is_python]
    try:
        compiler = find_compiler(mlir_opt)
        release = compiler.modelled_as
    except ToolError as error:
        return python, [
            file_error(Location(file.shown, 1), str(error)) for file in (*files, *ods) if not file.is_python
        ]
    ready, errors, schemas, read = [], [], dict[str, OpSchema | str](), []
    sources = [PatternSource(file.path, file.shown, compiler, includes) for file in (*ods, *files)]
    read_ahead(sources[len(ods) :])
    for number, (file, source) in enumerate(zip((*ods, *files), sources, strict=True)):
        own: Schemas = {}
        try:
            if number < len(ods):
                own = read_schemas(source)
            elif file.is_python:
                ready.append(file)
            else:
                patterns, own = read_patterns(source)
                transcript = digest(source.outputs, read_text(file.path), release)
                ready.append(
                    evolve(file, patterns=patterns, transcript=transcript, compiler=compiler, includes=includes)
                )
        except Rejected as rejected:
            errors.append(file_error(rejected.location, str(rejected)))
        schemas = {**own, **schemas}
        read += [(file.shown, source.outputs)] * bool(own)
    ready = [evolve(file, schemas=schemas, ods=digest(read)) if schemas else file for file in ready]
    return with_companions(ready), errors

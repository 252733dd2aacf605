"""Reads a file in any of MLIR's pattern languages."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from verify.asm.lexical import BadFile, plain_code, read_text
from verify.asm.syntax import MalformedOutput
from verify.base.errors import Location
from verify.dialects import registry
from verify.frontends.pdl.lowering import lower_ahead
from verify.frontends.pdl.reader import read_pdl
from verify.frontends.rules.pattern import Pattern, named_for_files
from verify.ods.records import Records
from verify.ods.schemas import Schemas, schemas_in
from verify.toolchain.compiler import ToolError
from verify.toolchain.sources import PatternSource, Rejected

_OLDEST_TOOLS = 17
"""Ops had no properties before it, and so another generic form."""
_SOUGHT = {".td": "a def of Pat or Pattern", ".pdll": "a Pattern", ".mlir": "a pdl.pattern"}


@contextmanager
def _rejecting(source: PatternSource) -> Iterator[None]:
    start = Location(source.shown, 1)
    try:
        if (version := source.compiler.major_version) < _OLDEST_TOOLS:
            raise ToolError(f"{source.compiler.path} is release {version}; patterns need {_OLDEST_TOOLS} or later")
        yield
    except BadFile as error:
        raise Rejected(Location(source.shown, error.line), str(error)) from None
    except (ToolError, MalformedOutput) as error:
        raise Rejected(start, str(error)) from None
    except RecursionError:
        raise Rejected(start, "the file is nested too deeply") from None


def _records(source: PatternSource) -> Records:
    return Records(source.run("llvm-tblgen", "--dump-json"), source.located)


def _own_schemas(records: Records) -> Schemas:
    return schemas_in(records, lambda name: name not in registry())


def read_schemas(source: PatternSource) -> Schemas:
    """Of the ops that a `.td` file defines or includes. Raises `Rejected` if it has none."""
    with _rejecting(source):
        records = _records(source)
        if not any(records.instances_of("Op")):
            raise Rejected(Location(source.shown, 1), "no ops here; an op is a def of Op")
        return _own_schemas(records)


def read_ahead(sources: Sequence[PatternSource]) -> None:
    """Starting the compiler costs more than its work on a PDL file. Whatever goes wrong is left to `read_patterns`."""
    files = []
    for source in (each for each in sources if each.path.suffix.lower() == ".mlir"):
        with suppress(BadFile):
            files.append((source, plain_code(read_text(source.path))))
    with suppress(ToolError):
        lower_ahead(files)


def read_patterns(source: PatternSource) -> tuple[list[Pattern], Schemas]:
    """With the schemas of a `.td` file. Raises `Rejected` if the file has no pattern and defines no op."""
    suffix, defines_ops = source.path.suffix.lower(), False
    schemas: Schemas = {}
    with _rejecting(source):
        # Two of the languages hold C++, and its interpreter takes long to import.
        if suffix == ".td":
            from verify.frontends.drr.reader import read_drr

            patterns, schemas = read_drr(source, records := _records(source)), _own_schemas(records)
            defines_ops = any(op.location.file == source.shown for op in records.instances_of("Op"))
        elif suffix == ".pdll":
            from verify.frontends.pdl.pdll import read_pdll

            patterns = read_pdll(source)
        else:
            patterns = read_pdl(source)
    if not patterns and not defines_ops:
        raise Rejected(Location(source.shown, 1), f"no patterns here; a pattern is {_SOUGHT[suffix]}")
    return list(named_for_files(patterns)), schemas

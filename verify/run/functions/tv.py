"""Pairs the functions of two files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from attrs import evolve, frozen

from verify.asm.lexical import BadFile
from verify.frontends.functions.chunks import sections
from verify.frontends.functions.compiling import Compiled, Driver
from verify.frontends.functions.inputs import read_input, shown_name
from verify.frontends.functions.outline import Part, outline
from verify.frontends.functions.results import (
    SIGNATURE_CHANGE,
    Function,
    FunctionResult,
    Pair,
    Report,
    Skipped,
    file_error,
)
from verify.frontends.functions.units import Source, Unit, result_for
from verify.prove.results import Verdict
from verify.run.functions.outlines import differences
from verify.toolchain.compiler import Compiler


@frozen
class ReadFile:
    """One side of `verify tv`: its functions, and the chunks that could not be read."""

    functions: dict[object, tuple[Function, FunctionResult]]
    """By name, and by how many earlier chunks have that name. Each comes with a pending result."""
    failures: list[FunctionResult]
    outside: list[Part]


def _units(name: str, driver: Driver) -> list[Unit] | BadFile:
    try:
        whole = driver.as_text(read_input(name))
        return [Unit(Source(whole, chunk)) for chunk in sections(whole.text)]
    except BadFile as error:
        return error


def read_files(names: Sequence[str], compiler: Compiler, ignored: Collection[str]) -> Iterator[ReadFile]:
    """In one run of the compiler, if all goes well."""
    driver = Driver(compiler, None)
    files = [_units(name, driver) for name in names]
    items = iter(driver.attempt([unit for units in files if isinstance(units, list) for unit in units]))
    for name, units in zip(names, files, strict=True):
        if isinstance(units, BadFile):
            yield ReadFile({}, [file_error(shown_name(name), units.line, str(units))], [])
        else:
            yield _file(name, [driver.parts_of(item) for item in islice(items, len(units))], ignored)


def _file(name: str, chunks: Sequence[Sequence[Compiled]], ignored: Collection[str]) -> ReadFile:
    read, seen = ReadFile({}, [], []), Counter[object]()
    for parts in chunks:
        # Each part of a chunk has all that is outside its functions.
        for program in [item.before for item in parts if item.before][:1]:
            read.outside.extend(outline(program, ignored))
    for item in (item for parts in chunks for item in parts):
        if item.before is None:
            read.failures.append(item.failed(None))
            continue
        for entry in item.before.definitions:
            if item.unit.covers(item.before, entry):
                function = Function(item.before, entry)
                seen[entry.key] += 1
                read.functions[entry.key, seen[entry.key]] = function, result_for(item.unit, function, None)
    if not read.functions and not read.failures:
        read.failures.append(file_error(shown_name(name), 1, "nothing to check: the file has no function with a body"))
    return read


def paired(source: ReadFile, target: ReadFile) -> Iterator[Report]:
    """A function that only one side has is an error, unless it is there to be called."""
    failures = [*source.failures, *target.failures]
    yield from failures
    if any(each.name == each.location.file for each in failures):
        # What follows a chunk that is missing might be paired wrongly.
        return
    failed = {each.name for each in failures}
    for key, (function, result) in source.functions.items():
        if key in target.functions:
            other, theirs = target.functions[key]
            old, new = function.entry.signature, other.entry.signature
            reason = f"the signatures differ: {old} here, and {new} at {theirs.location}"
            yield (
                evolve(result, pair=Pair(function, other), is_changed=True)
                if old == new
                else evolve(result, verdict=Verdict.ERROR, reason=reason, blockers=(SIGNATURE_CHANGE,), is_changed=True)
            )
    yield from differences(source.outside, target.outside)
    for own, others, side in ((source, target, "target"), (target, source, "source")):
        for key, (function, result) in own.functions.items():
            if key in others.functions or result.name in failed:
                continue
            if function.entry.is_private and function.entry.key in function.program.referenced:
                yield Skipped(
                    result.location, f"@{result.name} is not in the {side}, and is checked where it is called"
                )
            else:
                yield evolve(result, verdict=Verdict.ERROR, reason=f"the {side} has no function of this name")

"""Runs the compiler on a test file, and pairs each function with what it became."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from attrs import evolve

from verify.prove.results import Verdict
from verify.readers.mlir.lexical import SPLIT_MARKER, BadFile, Chunk, chunks, read_text
from verify.readers.mlir.lit import Command, commands, kept_flags, marker_of
from verify.readers.mlir.program import Entry
from verify.rewrite.rule import Location
from verify.run.functions.compiling import BadFlags, Compiled, Driver
from verify.run.functions.results import Function, FunctionResult, Pair, Report, Skipped, file_error
from verify.run.functions.units import Source, Unit, result_for
from verify.toolchain.compiler import Compiler, ToolError

_VISIBILITY = re.compile(r'^(func\.func\s+)(?:private|nested)|,\s*sym_visibility\s*=\s*"\w+"')


def given_command(flags: Sequence[str], compiler: Compiler) -> Command:
    command = Command((kept_flags(flags),), marker_of(flags) or SPLIT_MARKER)
    if (ran := compiler.run("", command.stages[0])).rejects_flags:
        raise ToolError(f"{compiler.path} does not take the flags: {ran.failure}")
    return command


def _became(item: Compiled, entry: Entry, command: Command) -> Report:
    before, after = item.before, item.after
    assert before is not None and after is not None
    function = Function(before, entry)
    result, new = result_for(item.unit, function, command), after.entries.get(entry.key)
    if new is None and entry.is_private:
        return Skipped(result.location, f"the pass removes @{entry.name}, which is private")
    if new is None or new.is_declaration:
        return evolve(
            result, verdict=Verdict.UNSUPPORTED, reason="the pass leaves no function of this name with a body"
        )
    # A pass may change a private function for the callers that it has, so it counts as a part of them.
    old_ops, new_ops = (
        [each.op for each in program.needed_by(own) if each is own or each.is_private]
        for program, own in ((before, entry), (after, new))
    )
    if before.fingerprint(old_ops) == after.fingerprint(new_ops):
        return evolve(result, verdict=Verdict.UNCHANGED)
    if new.signature != entry.signature:
        return evolve(result, verdict=Verdict.UNSUPPORTED, reason=f"the pass changes the signature to {new.signature}")
    return evolve(result, pair=Pair(function, Function(after, new)))


def reports_of(item: Compiled, command: Command) -> Iterator[Report]:
    before, after = item.before, item.after
    if before is None or after is None:
        yield item.failed(command)
        return
    yield from (_became(item, entry, command) for entry in before.definitions if item.unit.covers(before, entry))
    loose = before.loose_ops if item.unit.own is None else []
    if loose and before.fingerprint(loose) != after.fingerprint(after.loose_ops):
        reason = f"{loose[0].name} outside a function"
        yield evolve(file_error(before.file, before.line(loose[0]), reason, Verdict.UNSUPPORTED), command=command)


def _chunks(name: str, text: str, command: Command, driver: Driver) -> list[Chunk]:
    """A test that does not ask to be split is taken whole, if the compiler can read it so."""
    whole, pieces = Chunk(text, 1), list(chunks(text, command.marker or SPLIT_MARKER))
    may_be_whole = command.marker is None and len(pieces) > 1 and not whole.expects_diagnostics
    return [whole] if may_be_whole and driver.can_read(Source(name, whole).code) else pieces


def _under(name: str, text: str, command: Command, compiler: Compiler) -> Iterator[Report]:
    if command.problem:
        yield file_error(name, command.line, command.problem, Verdict.UNSUPPORTED)
        return
    driver, units = Driver(compiler, command), []
    for chunk in _chunks(name, text, command, driver):
        try:
            if chunk.expects_diagnostics:
                yield Skipped(Location(name, chunk.first_line), "the chunk expects diagnostics")
            elif (source := Source(name, chunk)).code.strip():
                units.append(Unit(source))
        except BadFile as error:
            yield file_error(name, error.line, str(error))
    try:
        items = [item for parts in driver.compile(units) for item in parts]
    except BadFlags as error:
        yield evolve(file_error(name, command.line, f"the compiler does not take the flags: {error}"), command=command)
        return
    yield from (report for item in items for report in reports_of(item, command))


def run_file(name: str, given: Command | None, compiler: Compiler, is_named: bool) -> list[Report]:
    """A file that was not named, but found in a folder, need not be a test."""
    try:
        text = read_text(Path(name))
        found = [given] if given else commands(text, Path(name))
        reports = [report for command in found for report in _under(name, text, command, compiler)]
    except BadFile as error:
        return [file_error(name, error.line, str(error))]
    if reports:
        return sorted(reports, key=lambda report: report.location.line)
    why = "the file has no function with a body"
    if text.strip() and not found:
        why = "no RUN line runs the compiler on the file, and no flags follow --"
    return [file_error(name, 1, f"nothing to check: {why}") if is_named else Skipped(Location(name, 1), why)]


def _with_any_caller(result: FunctionResult, compiler: Compiler) -> Report:
    """The result, yet to be settled, if the function were public."""
    assert result.command is not None and result.pair is not None
    source = Source(result.location.file, Chunk(result.code, 1))
    for span in reversed([span for span in source.spans if span.name == result.name]):
        public = _VISIBILITY.sub(r"\1", source.code[span.start : span.end], count=1)
        source.code = source.code[: span.start] + public + source.code[span.end :]
    [item] = Driver(compiler, result.command).attempt([Unit(source)])
    entry = item.before.entries.get(result.pair.source.entry.key) if item.before else None
    return _became(item, entry, result.command) if entry and item.after else result


def rechecked(
    reports: Sequence[Report], compiler: Compiler, settle: Callable[[Sequence[Report]], Sequence[Report]]
) -> list[Report]:
    """A pass may rely on what the callers of a private function pass to it. That is no miscompile."""
    results = (each for each in reports if isinstance(each, FunctionResult))
    doubted = [each for each in results if each.witness and each.pair and each.pair.source.entry.is_private]
    changes: dict[Report, Report] = {
        old: Skipped(old.location, f"the pass fits @{old.name} to its callers, and it is checked as a part of them")
        for old, new in zip(doubted, settle([_with_any_caller(each, compiler) for each in doubted]), strict=True)
        if isinstance(new, FunctionResult) and new.verdict in (Verdict.PROVED, Verdict.UNCHANGED)
    }
    return [changes.get(each, each) for each in reports]

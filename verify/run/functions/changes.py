"""Pairs each function with what a pass made of it."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from attrs import evolve

from verify.base.errors import Location
from verify.frontends.functions.commands import Command
from verify.frontends.functions.compiling import Compiled, Driver
from verify.frontends.functions.outline import outline
from verify.frontends.functions.program import Entry, Program, attributes_of
from verify.frontends.functions.results import (
    SIGNATURE_CHANGE,
    Function,
    FunctionResult,
    Pair,
    Report,
    Skipped,
    file_result,
)
from verify.frontends.functions.units import Source, Unit, result_for
from verify.prove.results import Verdict
from verify.run.functions.outlines import differences
from verify.toolchain.compiler import Compiler

_VISIBILITY = re.compile(r'^(\w+\.func\s+)(?:private|nested)|,\s*sym_visibility\s*=\s*"\w+"')
_ABOUT_THE_TARGET = ("dlti.", "llvm.")


def _all_it_means(program: Program, entry: Entry) -> object:
    """A public callee is checked by itself. A pass may change a private one for its callers, so it counts here."""
    relied_on = ((op, program.entries.get(key)) for key, op in program.relied_on_by(entry).items())
    ops = [op for op, callee in relied_on if callee is None or callee.is_private or callee.is_declaration]
    layout = [
        each for op in entry.modules for each in attributes_of(op).items() if each[0].startswith(_ABOUT_THE_TARGET)
    ]
    return program.fingerprint([entry.op, *ops]), layout


def _blocked(result: FunctionResult, reason: str, blocker: str) -> FunctionResult:
    return evolve(result, verdict=Verdict.UNSUPPORTED, reason=reason, blockers=(blocker,), is_changed=True)


def _became(item: Compiled, entry: Entry, command: Command) -> Report:
    before, after = item.before, item.after
    assert before is not None and after is not None
    function = Function(before, entry)
    result, new = result_for(item.unit, function, command), after.entries.get(entry.key)
    if new is None and entry.is_private:
        return Skipped(result.location, f"the pass removes @{entry.name}, which is private")
    if new is None or new.is_declaration:
        return _blocked(result, "the pass leaves no function of this name with a body", "function removed")
    if _all_it_means(before, entry) == _all_it_means(after, new):
        return evolve(result, verdict=Verdict.UNCHANGED)
    if new.signature != entry.signature:
        return _blocked(result, f"the pass changes the signature to {new.signature}", SIGNATURE_CHANGE)
    return evolve(result, pair=Pair(function, Function(after, new)), is_changed=True)


def _outside(before: Program, after: Program, start: Location, ignored: Collection[str]) -> Iterator[Report]:
    """What the pass adds has no line of its own, so it is reported at `start`."""
    yield from differences(outline(before, ignored), (evolve(each, location=start) for each in outline(after, ignored)))
    for entry in after.definitions:
        old = before.entries.get(entry.key)
        if old.is_declaration if old else not entry.is_private:
            yield file_result(start, f"the pass defines @{entry.name}, which had no body", Verdict.UNSUPPORTED)


def changes(parts: Sequence[Compiled], command: Command, ignored: Collection[str]) -> Iterator[Report]:
    """For the parts of one chunk. Each has all that is outside the functions, which is reported only once."""
    outside: dict[object, Report] = {}
    for item in parts:
        before, after, source = item.before, item.after, item.unit.source
        if before is None or after is None:
            yield item.failed(command)
            continue
        yield from (_became(item, entry, command) for entry in before.definitions if item.unit.covers(before, entry))
        for report in _outside(before, after, source.whole.locate(source.chunk.opening_line), ignored):
            outside[report.location, report.reason] = report
    yield from (each if isinstance(each, Skipped) else evolve(each, command=command) for each in outside.values())


def _with_any_caller(result: FunctionResult, compiler: Compiler) -> Report:
    """The result, yet to be settled, if the function were public."""
    assert result.command is not None and result.pair is not None
    source = Source.of(result.location.file, result.code)
    for span in reversed([span for span in source.spans if span.name == result.name]):
        public = _VISIBILITY.sub(r"\1", source.code[span.start : span.end], count=1)
        source.code = source.code[: span.start] + public + source.code[span.end :]
    [item] = Driver(compiler, result.command).attempt([Unit(source)])
    entry = item.before.entries.get(result.pair.source.entry.key) if item.before else None
    return _became(item, entry, result.command) if entry and item.after else result


def _fitted(result: FunctionResult) -> Report:
    assert result.pair is not None
    reason, function = f"the pass fits @{result.name} to its callers", result.pair.source
    if function.entry.key in function.program.named_outside_functions:
        reason += ", and one is outside any function"
        return _blocked(evolve(result, faults=(), undecided=(), scope={}), reason, "a caller outside any function")
    return Skipped(result.location, f"{reason}, and it is checked as a part of them")


def rechecked(
    reports: Sequence[Report], compiler: Compiler, settle: Callable[[Sequence[Report]], Sequence[Report]]
) -> list[Report]:
    """A pass may rely on what the callers of a private function pass to it. That is no miscompile."""
    results = (each for each in reports if isinstance(each, FunctionResult))
    doubted = [each for each in results if each.witness and each.pair and each.pair.source.entry.is_private]
    revised: dict[Report, Report] = {
        old: _fitted(old)
        for old, new in zip(doubted, settle([_with_any_caller(each, compiler) for each in doubted]), strict=True)
        if isinstance(new, FunctionResult) and new.verdict in (Verdict.PROVED, Verdict.UNCHANGED)
    }
    return [revised.get(each, each) for each in reports]

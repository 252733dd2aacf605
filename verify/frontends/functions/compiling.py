"""Has the compiler read units, and run passes on them. A failure is narrowed down to the functions that cause it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, cached_property

from attrs import define, evolve, frozen

from verify.asm.lexical import BadFile
from verify.asm.syntax import Document, MalformedOutput, parse
from verify.base.faults import Fault
from verify.frontends.functions.commands import Command, Stage
from verify.frontends.functions.inputs import Input
from verify.frontends.functions.program import Program
from verify.frontends.functions.results import FunctionResult
from verify.frontends.functions.scratch import StageCompiler
from verify.frontends.functions.units import Unit
from verify.prove.results import Finding, Verdict
from verify.toolchain.background import side_by_side
from verify.toolchain.batch import GENERIC, Piece, run_together
from verify.toolchain.compiler import Compiler, Completed

NEEDED_TO_READ = re.compile(r"--?(allow-unregistered-dialect|no-implicit-module|irdl-file|.*load-.*plugin)(=.*)?")
_ERROR_LINE = re.compile(r"<stdin>:(\d+):\d+: error")
_PARTICULARS = re.compile(r"(?<=[ (])'[^']*'|@\S+|\d+")
"""In a verifier's message: the types, symbols and numbers, but not the name of the op."""


class BadFlags(Exception):
    """The compiler does not take them."""


@frozen
class Failure:
    """Why the compiler gave no output for a unit."""

    reason: str
    kind: Fault | None = None
    """None if it is no bug of the compiler's."""
    line: int | None = None
    """Within the unit."""
    is_of_input: bool = False
    is_hang: bool = False
    is_of_first_run: bool = False
    """The first stage, which alone sees the test's comments, reports this error."""
    claim: str = ""
    """The same for the faults of one piece of the compiler, as far as we can tell."""
    where: str = ""
    """The function that it crashed in."""


def complaint(ran: Completed) -> str:
    """The verifier's, without its particulars."""
    return _PARTICULARS.sub("_", ran.failure)


def _invalid(who: str, ran: Completed) -> Failure:
    return Failure(f"{who}: {ran.failure}", Fault.INVALID_IR, claim=complaint(ran))


@define(eq=False)
class Compiled:
    """A unit before and after the passes, or their failure on it."""

    unit: Unit
    text: str
    """What the last stage printed."""
    before: Program | None = None
    after: Program | None = None
    failure: Failure | None = None

    def failed(self, command: Command | None) -> FunctionResult:
        failure, unit = self.failure, self.unit
        assert failure is not None
        source = unit.source
        location = source.whole.locate(source.chunk.first_line + failure.line - 1) if failure.line else unit.location
        name = location.file if failure.is_of_input else unit.name
        verdict = Verdict.REFUTED if failure.kind else Verdict.ERROR
        faults = (Finding(kind=failure.kind, reason=failure.reason, claim=failure.claim),) if failure.kind else ()
        return FunctionResult(
            name,
            location,
            verdict,
            failure.reason,
            command,
            code=unit.code,
            faults=faults,
            is_changed=bool(faults),
            where=failure.where,
        )


def reading_stage(command: Command | None) -> Stage:
    """What the compiler needs in order to read the IR, with no pass."""
    if command is None:
        return Stage(("--allow-unregistered-dialect",))
    flags = dict.fromkeys(flag for stage in command.stages for flag in stage.flags if NEEDED_TO_READ.fullmatch(flag))
    first, files = command.stages[0], tuple(file for stage in command.stages for file in stage.files or ())
    return Stage(tuple(flags), files=None if first.files is None else files)


def _run(compiler: Compiler, texts: Sequence[str], flags: Sequence[str], is_batched: bool) -> list[Piece]:
    """Each distinct text is run once. One that fails is run again alone, for its own message."""
    distinct = list(dict.fromkeys(texts))
    pieces = dict(zip(distinct, run_together(compiler, distinct, flags), strict=True)) if is_batched else {}
    kept = {text: piece for text, piece in pieces.items() if piece.is_alone or piece.ran.succeeded}
    again = [text for text in distinct if text not in kept]
    # Side by side, so that several hangs take no longer than one.
    alone = side_by_side(lambda text: Piece(compiler.run(text, flags)), again, 2 if is_batched else len(texts))
    kept.update(zip(again, alone, strict=True))
    return [kept[text] for text in texts]


def _parsed(item: Compiled, piece: Piece, parser: Callable[[str], Document], has_lines: bool) -> Program | None:
    source = item.unit.source
    try:
        return Program(parser(piece.ran.output), source.whole, source.chunk.first_line - piece.first_line, has_lines)
    except MalformedOutput as error:
        item.failure = Failure(f"the compiler's output is not MLIR: {error}")
        return None


def _unfailed(items: Sequence[Compiled]) -> list[Compiled]:
    return [item for item in items if not item.failure]


class Driver:
    """Runs one command on units."""

    def __init__(self, compiler: Compiler, command: Command | None, hang_refutes: bool = False) -> None:
        """Without a command, the units are only read. A hang is an error, unless they are too small to be just slow."""
        self._hang = Fault.HANG if hang_refutes else None
        compiler = compiler.for_small_inputs() if hang_refutes else compiler
        self.reading = reading_stage(command)
        self._reader = StageCompiler(compiler, self.reading)
        self._stages = [StageCompiler(compiler, stage) for stage in (command.stages if command else ())]

    def as_text(self, whole: Input) -> Input:
        """Bytecode is printed in generic form, and is then like any other file."""
        if not whole.is_bytecode:
            return whole
        ran = self._reader.run(whole.data, GENERIC)
        if not ran.succeeded:
            raise BadFile(1, f"the compiler cannot read the bytecode: {ran.failure}")
        return Input.of(whole.locate(1).file, ran.output, has_lines=False)

    def _crash_or_hang(self, ran: Completed, when: str = "") -> Failure | None:
        if ran.status is None:
            what = (
                "eats memory until it is stopped"
                if ran.ate_memory
                else f"does not finish within {self._reader.timeout:g} s"
            )
            return Failure(f"the compiler {what}{when}", self._hang, is_hang=True)
        if not ran.crashed:
            return None
        return Failure(
            f"the compiler crashes{when}: {ran.failure}", Fault.CRASH, claim=ran.crash_site, where=ran.crashed_in
        )

    def read_inputs(self, items: Sequence[Compiled], is_batched: bool = True) -> None:
        pieces = _run(self._reader, [item.text for item in items], (*GENERIC, "--mlir-print-debuginfo"), is_batched)
        parser = cache(parse)
        for item, piece in zip(items, pieces, strict=True):
            if piece.ran.succeeded:
                item.before = _parsed(item, piece, parser, has_lines=True)
            else:
                line = _ERROR_LINE.search(piece.ran.errors)
                rejected = Failure(
                    piece.ran.failure, line=int(line[1]) if line else None, is_of_input=True, is_of_first_run=True
                )
                item.failure = self._crash_or_hang(piece.ran, " while reading the input") or rejected

    def _why_it_fails(self, stage: StageCompiler, text: str, ran: Completed) -> Failure:
        """The verifier is to blame if the same passes get further without it."""
        if ran.rejects_flags:
            raise BadFlags(ran.failure)
        lenient = stage.stage.testing_convergence(False)
        if lenient != stage.stage and StageCompiler(stage, lenient).run(text, GENERIC).succeeded:
            return Failure("the canonicalizer does not converge", Fault.NO_CONVERGENCE)
        unverified = stage.run(text, [*GENERIC, "--verify-each=0"])
        if unverified.succeeded or unverified.failure != ran.failure:
            return _invalid("the pass builds invalid IR", ran)
        return Failure(f"the compiler reports an error: {ran.failure}", is_of_first_run=stage is self._stages[0])

    def _transform(self, items: Sequence[Compiled], stage: StageCompiler, is_batched: bool) -> None:
        for item, piece in zip(items, _run(stage, [item.text for item in items], GENERIC, is_batched), strict=True):
            if piece.ran.succeeded:
                item.text = piece.ran.output
            else:
                item.failure = self._crash_or_hang(piece.ran) or self._why_it_fails(stage, item.text, piece.ran)

    def transform(self, items: Sequence[Compiled], is_batched: bool = True) -> None:
        for stage in self._stages:
            self._transform(_unfailed(items), stage, is_batched)

    def read_outputs(self, items: Sequence[Compiled], is_batched: bool = True) -> None:
        """Without assertions, a compiler may print invalid IR and exit 0."""
        items = _unfailed(items)
        pieces, parser = _run(self._reader, [item.text for item in items], GENERIC, is_batched), cache(parse)
        for item, piece in zip(items, pieces, strict=True):
            if piece.ran.succeeded:
                item.after = _parsed(item, piece, parser, has_lines=False)
            else:
                by_pass = self._reader.run(self._reader.run(item.unit.code, GENERIC).output).succeeded
                who = "the pass builds invalid IR" if by_pass else "even without the pass, it prints IR that it rejects"
                invalid = _invalid(who, piece.ran)
                item.failure = invalid if piece.ran.status is not None else self._crash_or_hang(piece.ran)

    def accepts(self, text: str, flag: str) -> bool:
        """Whether the first stage exits with 0 once it has `flag` too."""
        return self._stages[0].run(text, [flag]).succeeded

    def attempt(self, units: Sequence[Unit], is_batched: bool = True) -> list[Compiled]:
        items = [Compiled(unit, unit.code) for unit in units]
        self.read_inputs(items, is_batched)
        if self._stages:
            self.transform(items, is_batched)
            self.read_outputs(items, is_batched)
        return items

    @cached_property
    def _always_hangs(self) -> bool:
        return any(stage.run("").status is None for stage in self._stages or [self._reader])

    def _narrowed(self, item: Compiled) -> list[Compiled]:
        failure = item.failure
        if failure is None or failure.is_of_input or len(item.unit.definitions) < 2:
            return [item]
        if failure.is_hang and self._always_hangs:
            return [item]
        parts = self.attempt(list(item.unit.split()), is_batched=not failure.is_hang)
        if any(part.failure and part.failure.is_of_input for part in parts):
            return [item]
        found = [leaf for part in parts for leaf in self._narrowed(part)]
        # It may take several functions together.
        return found if any(leaf.failure and leaf.failure.kind is failure.kind for leaf in found) else [item, *found]

    def _without_failing_callees(self, items: list[Compiled]) -> list[Compiled]:
        failing = {span for item in items if item.failure for span in item.unit.own or ()}
        for number, item in enumerate(items):
            if item.failure and failing.intersection(item.unit.callees):
                [alone] = self.attempt([evolve(item.unit, declares_callees=True)])
                items[number] = item if alone.failure and alone.failure.is_of_input else alone
        return items

    def parts_of(self, item: Compiled) -> list[Compiled]:
        """If it failed, the parts that it has to be split into to find where. Otherwise itself."""
        return self._without_failing_callees(self._narrowed(item))


def _by_reading(work: Mapping[Driver, list[Compiled] | BadFlags]) -> Iterator[tuple[Driver, list[Compiled]]]:
    """One driver for all that read alike, with the items of them all."""
    groups: dict[Stage, tuple[Driver, list[Compiled]]] = {}
    for driver, items in work.items():
        if not isinstance(items, BadFlags):
            groups.setdefault(driver.reading, (driver, []))[1].extend(items)
    return iter(groups.values())


def attempt_together(units: Mapping[Driver, Sequence[Unit]]) -> dict[Driver, list[Compiled] | BadFlags]:
    """As each driver's `attempt`. They share the runs that only read, which would be two of every three."""
    items = {driver: [Compiled(unit, unit.code) for unit in own] for driver, own in units.items()}
    work = dict[Driver, list[Compiled] | BadFlags](items)
    for driver, shared in _by_reading(work):
        driver.read_inputs(shared)
    for driver, own in items.items():
        try:
            driver.transform(own)
        except BadFlags as error:
            work[driver] = error
    for driver, shared in _by_reading(work):
        driver.read_outputs(shared)
    return work

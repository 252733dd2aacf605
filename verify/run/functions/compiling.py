"""Has the compiler read units, and run passes on them. A failure is narrowed down to the functions that cause it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

from attrs import define, evolve, frozen

from verify.ir.faults import Fault
from verify.prove.results import Verdict
from verify.readers.mlir.lit import Command
from verify.readers.mlir.program import Program
from verify.readers.mlir.syntax import MalformedOutput, parse
from verify.rewrite.rule import Location
from verify.run.functions.results import FunctionResult
from verify.run.functions.units import Unit
from verify.toolchain.batch import GENERIC, Piece, run_together
from verify.toolchain.compiler import Compiler, Completed

_NEEDED_TO_READ = re.compile(r"--?(allow-unregistered-dialect|load-dialect-plugin=.*|irdl-file=.*)")
_ERROR_LINE = re.compile(r"<stdin>:(\d+):\d+: error")


class BadFlags(Exception):
    """The compiler does not take them."""


@frozen
class Failure:
    reason: str
    kind: Fault | None = None
    """None if it is no bug of the compiler's."""
    line: int | None = None
    """Within the unit."""
    is_of_input: bool = False
    is_hang: bool = False


@define(eq=False)
class Compiled:
    unit: Unit
    text: str
    """What the last stage printed."""
    before: Program | None = None
    after: Program | None = None
    failure: Failure | None = None

    def failed(self, command: Command | None) -> FunctionResult:
        failure, unit = self.failure, self.unit
        assert failure is not None
        line = unit.source.first_line + failure.line - 1 if failure.line else unit.location.line
        name = unit.source.file if failure.is_of_input else unit.name
        verdict = Verdict.REFUTED if failure.kind else Verdict.ERROR
        location = Location(unit.source.file, line)
        return FunctionResult(name, location, verdict, failure.reason, failure.kind, command, code=unit.code)


class Driver:
    def __init__(self, compiler: Compiler, command: Command | None) -> None:
        """Without a command, the units are only read."""
        self._compiler, self._stages = compiler, command.stages if command else ()
        given = [flag for stage in self._stages for flag in stage if _NEEDED_TO_READ.fullmatch(flag)]
        self.reading = (*GENERIC, *dict.fromkeys(given if command else ["--allow-unregistered-dialect"]))

    def _run(self, texts: Sequence[str], flags: Sequence[str], is_batched: bool) -> list[Piece]:
        """A text that fails is run again alone, for its own message."""
        pieces = run_together(self._compiler, texts, flags) if is_batched else [None] * len(texts)
        again = [n for n, piece in enumerate(pieces) if not (piece and (piece.is_alone or piece.ran.succeeded))]
        # Side by side, so that several hangs take no longer than one.
        with ThreadPoolExecutor(2 if is_batched else len(texts) + 1) as pool:
            alone = dict(zip(again, pool.map(lambda n: self._compiler.run(texts[n], flags), again), strict=True))
        return [piece if piece and n not in alone else Piece(alone[n]) for n, piece in enumerate(pieces)]

    def _crash_or_hang(self, ran: Completed, when: str = "") -> Failure | None:
        if ran.status is None:
            return Failure(f"the compiler does not finish within {self._compiler.timeout:g} s{when}", is_hang=True)
        return Failure(f"the compiler crashes{when}: {ran.failure}", Fault.CRASH) if ran.crashed else None

    def _parsed(self, item: Compiled, piece: Piece, has_lines: bool) -> Program | None:
        source = item.unit.source
        try:
            return Program(parse(piece.ran.output), source.file, source.first_line - piece.first_line, has_lines)
        except MalformedOutput as error:
            item.failure = Failure(f"the compiler's output is not MLIR: {error}")
            return None

    def _read(self, items: Sequence[Compiled], is_batched: bool) -> None:
        pieces = self._run([item.text for item in items], (*self.reading, "--mlir-print-debuginfo"), is_batched)
        for item, piece in zip(items, pieces, strict=True):
            if piece.ran.succeeded:
                item.before = self._parsed(item, piece, has_lines=True)
            else:
                line = _ERROR_LINE.search(piece.ran.errors)
                rejected = Failure(piece.ran.failure, line=int(line[1]) if line else None, is_of_input=True)
                item.failure = self._crash_or_hang(piece.ran, " while reading the input") or rejected

    def _why_it_fails(self, text: str, flags: Sequence[str], ran: Completed) -> Failure:
        """The verifier is to blame if the same passes get further without it."""
        if ran.rejects_flags:
            raise BadFlags(ran.failure)
        unverified = self._compiler.run(text, [*flags, "--verify-each=0"])
        if unverified.succeeded or unverified.failure != ran.failure:
            return Failure(f"the pass builds invalid IR: {ran.failure}", Fault.INVALID_IR)
        return Failure(f"the compiler reports an error: {ran.failure}")

    def _transform(self, items: Sequence[Compiled], stage: Sequence[str], is_batched: bool) -> None:
        flags = (*GENERIC, *stage)
        for item, piece in zip(items, self._run([item.text for item in items], flags, is_batched), strict=True):
            if piece.ran.succeeded:
                item.text = piece.ran.output
            else:
                item.failure = self._crash_or_hang(piece.ran) or self._why_it_fails(item.text, flags, piece.ran)

    def _read_output(self, items: Sequence[Compiled], is_batched: bool) -> None:
        """Without assertions, a compiler may print invalid IR and exit 0."""
        for item, piece in zip(items, self._run([item.text for item in items], self.reading, is_batched), strict=True):
            if piece.ran.succeeded:
                item.after = self._parsed(item, piece, has_lines=False)
            else:
                by_pass = self.can_read(self._compiler.run(item.unit.code, self.reading).output)
                who = "the pass builds invalid IR" if by_pass else "even without the pass, it prints IR that it rejects"
                invalid = Failure(f"{who}: {piece.ran.failure}", Fault.INVALID_IR)
                item.failure = invalid if piece.ran.status is not None else self._crash_or_hang(piece.ran)

    def can_read(self, code: str) -> bool:
        return self._compiler.run(code, self.reading).succeeded

    def attempt(self, units: Sequence[Unit], is_batched: bool = True) -> list[Compiled]:
        items = [Compiled(unit, unit.code) for unit in units]
        self._read(items, is_batched)
        for stage in self._stages:
            self._transform([item for item in items if not item.failure], stage, is_batched)
        if self._stages:
            self._read_output([item for item in items if not item.failure], is_batched)
        return items

    @cached_property
    def _always_hangs(self) -> bool:
        return any(self._compiler.run("", flags).status is None for flags in self._stages or [self.reading])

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
        return found if any(leaf.failure for leaf in found) else [item, *found]

    def _without_failing_callees(self, items: list[Compiled]) -> list[Compiled]:
        failing = {span for item in items if item.failure for span in item.unit.own or ()}
        for number, item in enumerate(items):
            if item.failure and failing.intersection(item.unit.callees):
                [alone] = self.attempt([evolve(item.unit, declares_callees=True)])
                items[number] = item if alone.failure and alone.failure.is_of_input else alone
        return items

    def compile(self, units: Sequence[Unit]) -> list[list[Compiled]]:
        """For each unit, the parts that it had to be split into."""
        return [self._without_failing_callees(self._narrowed(item)) for item in self.attempt(units)]

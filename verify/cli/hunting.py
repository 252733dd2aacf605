"""Runs a hunt for a person: with progress, each finding saved as it comes, and a report however it ends."""

from __future__ import annotations

import signal
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from math import inf
from pathlib import Path
from typing import NoReturn

from attrs import Factory, define, evolve

from verify.asm.lexical import BadFile
from verify.cli.options import Failure
from verify.frontends.functions.inputs import Input, read_input, shown_name
from verify.frontends.functions.results import FunctionResult, Skipped
from verify.generate.programs.generator import can_build, dialect_of
from verify.hunt.hunting import GRACE_SECONDS, Halt, Hunt
from verify.hunt.ledger import Entry, Find, Ledger
from verify.ir.schema import OpSchema
from verify.ods.snapshot import schemas_of_release
from verify.report import functions, hunts, terminal
from verify.report.export import export_functions
from verify.report.files import report_path
from verify.report.json_output import print_json
from verify.report.status import FAILED, OK
from verify.reproduce.exhibits import Exhibitor
from verify.toolchain.compiler import Compiler, ToolError
from verify.toolchain.sources import PatternSource

_Exported = Sequence[tuple[Path, Path | None]]


def schemas_of(compiler: Compiler, ops: Sequence[str], includes: Sequence[str]) -> dict[str, OpSchema]:
    """Of the core dialects and the user's, as far as the compiler has them."""
    schemas = schemas_of_release(compiler.modelled_as)
    for name in (each for each in ops if Path(each).suffix.lower() == ".td"):
        from verify.frontends.pattern_files import read_schemas

        own = read_schemas(PatternSource(Path(name), name, compiler, includes))
        schemas = {key: each for key, each in own.items() if isinstance(each, OpSchema)} | schemas
    return {name: each for name, each in schemas.items() if dialect_of(name) in compiler.dialects}


def chosen_dialects(
    names: Sequence[str], schemas: Mapping[str, OpSchema], compiler: Compiler, has_seeds: bool
) -> list[str]:
    known = sorted({dialect_of(name) for name, each in schemas.items() if can_build(each)})
    for name in names:
        if name not in compiler.dialects:
            raise Failure(f"{compiler.path} has no dialect {name}")
        if name not in known and not has_seeds:
            raise Failure(
                f"no programs can be made of {name}: name lit tests to mutate, or give its ODS with --ops FILE.td."
                f" They can be made of {', '.join(known)}"
            )
    if not (has_seeds or known):
        raise Failure(f"{compiler.path} has no dialect that programs can be made of: name lit tests to mutate")
    return sorted(set(names)) if names or has_seeds else known


def read_seeds(found: Mapping[str, bool]) -> dict[str, Input | None]:
    """A file that was named must be there. Those of a folder are read when their turn comes."""
    seeds = dict[str, Input | None]()
    for name, is_named in found.items():
        try:
            seeds[name] = read_input(name) if is_named else None
        except BadFile as error:
            raise Failure(f"{shown_name(name)}:{error.line}: {error}") from None
    return seeds


def _files(exported: _Exported) -> set[Path]:
    return {path for test, main in exported for path in (test, report_path(test), main) if path}


def _delete(paths: set[Path]) -> None:
    for path in paths:
        path.unlink(missing_ok=True)


class _Stopped(BaseException):
    """By a signal. The alarm is that time is up."""

    def __init__(self, number: int) -> None:
        self.status = OK if number == signal.SIGALRM else 128 + number


@contextmanager
def _stoppable(seconds: float) -> Iterator[None]:
    def stop(number: int, _: object) -> NoReturn:
        raise _Stopped(number)

    handlers = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGALRM)}
    signal.setitimer(signal.ITIMER_REAL, seconds if seconds < inf else 0)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        for number, handler in handlers.items():
            signal.signal(number, handler)


@define
class Session:
    """One run of the command."""

    hunt: Hunt
    ledger: Ledger
    as_json: bool
    export: Path | None
    junit: Path | None
    sarif: Path | None
    _start: float = Factory(time.monotonic)
    _skipped: dict[Skipped, None] = Factory(dict)
    _saved: dict[Entry, tuple[Find, _Exported]] = Factory(dict)
    _troubles: dict[str, None] = Factory(dict)

    def _save(self, entry: Entry) -> None:
        """The files of an earlier find go only once those of the better one are written."""
        find, old = self._saved.get(entry, (None, []))
        if entry.is_expected:
            # A later find of its cause may be the one that is listed.
            self._saved.pop(entry, None)
            _delete(_files(old))
        if self.export is None or entry.is_expected or find is entry.best:
            return
        try:
            self.export.mkdir(parents=True, exist_ok=True)
            [new] = export_functions([entry.best.result], self.export, Exhibitor(self.hunt.compiler.for_small_inputs()))
        except (OSError, ToolError) as error:
            reason = (
                f"cannot write {error.filename or self.export}: {error.strerror}"
                if isinstance(error, OSError)
                else str(error)
            )
            terminal.print_lines([f"note: {reason}"] * (reason not in self._troubles), err=True)
            self._troubles[reason] = None
            return
        self._saved[entry] = entry.best, new
        _delete(_files(old) - _files(new))

    def _gather(self, progress: hunts.ProgressLine) -> str | None:
        """Why it could not go on, if it could not."""
        announced = set[Entry]()
        with closing(self.hunt.run(self.ledger)) as events:
            for event in events:
                if isinstance(event, Halt):
                    return event.reason
                if isinstance(event, Skipped):
                    self._skipped[event] = None
                elif event and not event.is_expected:
                    self._save(event)
                    if event not in announced:
                        announced.add(event)
                        progress.announce(event.best.result)
                progress.update(self.ledger.counts, len(announced))
        return None

    def _results(self) -> list[FunctionResult]:
        return [evolve(entry.best.result, is_expected=entry.is_expected) for entry in self.ledger.entries]

    def _report(self, seconds: float) -> None:
        hunt, entries, results = self.hunt, self.ledger.entries, self._results()
        rewrites = Exhibitor(hunt.compiler).rewrites(results)
        exported = [self._saved.get(entry, (None, []))[1] for entry in entries]
        skipped = sorted(self._skipped, key=lambda each: each.location.file)
        if self.as_json:
            print_json(
                (
                    functions.result_entry(result, paths)
                    | {"reproducer": result.code, "ops": entry.best.ops, "where": result.where or None}
                    for entry, result, paths in zip(entries, results, exported, strict=True)
                ),
                hunt.compiler,
                skipped=[{"location": str(each.location), "reason": each.reason} for each in skipped],
                summary=hunts.summary_entry(self.ledger.counts, hunt.seed, seconds),
            )
        else:
            hunts.print_findings(results, rewrites, skipped)
            terminal.print_lines(["", *hunts.summary_lines(results, self.ledger.counts, hunt.seed, seconds)])
        if self.junit or self.sarif:
            from verify.cli.ci_files import write_ci_files
            from verify.report.cases import function_case

            write_ci_files(
                [function_case(*each, ()) for each in zip(results, rewrites, strict=True)], self.junit, self.sarif
            )

    def run(self) -> NoReturn:
        halt, status = None, OK
        try:
            with _stoppable(self.hunt.seconds + GRACE_SECONDS), hunts.progress_line(self.hunt.seconds) as progress:
                halt = self._gather(progress)
        except _Stopped as stopped:
            status = stopped.status
        seconds = time.monotonic() - self._start
        self.ledger.close()
        self._troubles.clear()
        for entry in self.ledger.entries:
            self._save(entry)
        self._report(seconds)
        if status:
            sys.exit(status)
        if reason := halt or next(iter(self._troubles), None):
            raise Failure(reason)
        if not self.ledger.counts["checked"] and not self.ledger.entries:
            raise Failure(f"nothing was checked: {hunts.why_nothing(self.ledger.counts, list(self._skipped))}")
        sys.exit(FAILED if any(not entry.is_expected for entry in self.ledger.entries) else OK)

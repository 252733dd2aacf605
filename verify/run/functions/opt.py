"""Runs the compiler as a test file asks, and gathers the reports on it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from attrs import Factory, define, evolve

from verify.asm.lexical import BadFile
from verify.base.errors import Location
from verify.base.faults import Fault
from verify.frontends.functions.chunks import MIN_MARKER, Chunk, sections, split_at
from verify.frontends.functions.commands import Command, Stage, read_arguments
from verify.frontends.functions.compiling import BadFlags, Compiled, Driver, attempt_together
from verify.frontends.functions.inputs import Input, read_input, shown_name
from verify.frontends.functions.results import FunctionResult, Report, Skipped, file_error, file_result
from verify.frontends.functions.scratch import StageCompiler
from verify.frontends.functions.units import Source, Unit
from verify.frontends.lit.steps import PassedOver, Plan, Run, Step, Unfollowed
from verify.prove.results import Verdict
from verify.run.functions.changes import changes
from verify.toolchain.compiler import Compiler, ToolError

_EXPECTED = "the chunk expects diagnostics"
_READS_INVALID_IR = "disable-verifier-on-parsing"
_IS_A_HANG = f"\n// Fault: {Fault.HANG}: "
"""In a test that a hunt has reduced and exported."""
_MAY_FAIL = "the RUN line lets the compiler fail"


def given_command(flags: Sequence[str], compiler: Compiler) -> Command:
    arguments = read_arguments(flags, compiler)
    if stray := [word for word in arguments.inputs if word != "-"]:
        raise ToolError(f"{stray[0]} is no flag; name files before --")
    if arguments.marker and len(arguments.marker) < MIN_MARKER:
        raise ToolError(f"a split marker needs at least {MIN_MARKER} characters")
    stage = Stage(tuple(arguments.flags))
    if (ran := StageCompiler(compiler, stage).run("")).rejects_flags:
        raise ToolError(f"{compiler.path} does not take the flags: {ran.failure}")
    return Command((stage,), arguments.marker, arguments.diagnostics)


def chunks_of(whole: Input, command: Command) -> Iterator[Chunk]:
    if command.marker:
        return split_at(whole.text, command.marker)
    return iter([Chunk(whole.text, 1)]) if command.line else sections(whole.text)


def _excuse(item: Compiled, command: Command, driver: Driver) -> str:
    """Why the test does not mind that the compiler failed on this chunk, if it does not."""
    failure, chunk = item.failure, item.unit.source.chunk
    if failure is None or failure.is_hang:
        return ""
    if failure.kind in command.tolerated:
        return _MAY_FAIL
    if failure.is_of_input and any(_READS_INVALID_IR in flag for flag in command.stages[0].flags):
        return "the RUN line lets the input be invalid"
    if not command.line and chunk.expects_an_error and failure.kind is not Fault.CRASH:
        # The user's flags stand in for the RUN line, which would have said so.
        return _EXPECTED
    # The directive may be in a file that a pass loads, or the pass may fail without a word.
    is_accepted = command.diagnostics and failure.is_of_first_run and driver.accepts(chunk.text, command.diagnostics)
    return _EXPECTED if is_accepted else ""


@define(eq=False)
class _Job:
    """One run of a test, split into the units that the compiler is to be given."""

    run: Run
    driver: Driver
    units: list[Unit] = Factory(list)
    reports: list[Report] = Factory(list)
    """On what it is not to be given."""


def _job(run: Run, compiler: Compiler) -> _Job:
    command, job = run.command, _Job(run, Driver(compiler, run.command, hang_refutes=_IS_A_HANG in run.input.text))
    try:
        whole = job.driver.as_text(run.input)
    except BadFile as error:
        start = run.input.locate(1)
        job.reports.append(Skipped(start, _MAY_FAIL) if None in command.tolerated else file_result(start, str(error)))
        return job
    for chunk in chunks_of(whole, command):
        try:
            if command.diagnostics and chunk.expects_an_error:
                job.reports.append(Skipped(whole.locate(chunk.opening_line), _EXPECTED))
            elif (source := Source(whole, chunk)).code.strip():
                job.units.append(Unit(source))
        except BadFile as error:
            job.reports.append(file_result(whole.locate(error.line), str(error)))
    return job


def _compiled(job: _Job, items: Sequence[Compiled] | BadFlags, ignored: Collection[str]) -> Iterator[Report]:
    if isinstance(items, BadFlags):
        raise items
    yield from job.reports
    for item in items:
        source = item.unit.source
        if excuse := _excuse(item, job.run.command, job.driver):
            yield Skipped(source.whole.locate(source.chunk.opening_line), excuse)
        else:
            yield from changes(job.driver.parts_of(item), job.run.command, ignored)


def _in_doubt(report: Report, assumed: str) -> Report:
    """The compiler may fail only because it lacks the feature. What it does make of the IR is checked all the same."""
    if isinstance(report, Skipped) or report.verdict not in (Verdict.ERROR, Verdict.REFUTED):
        return report
    reason = f"the test needs {assumed}, which may be missing: {report.reason}"
    if report.verdict is Verdict.ERROR:
        return Skipped(report.location, reason, is_by_lit=True)
    return evolve(report, verdict=Verdict.UNSUPPORTED, faults=(), reason=reason, blockers=("a missing feature",))


def _reports(step: Step, file: str, compiled: Mapping[int, Iterator[Report]]) -> list[Report]:
    if isinstance(step, Unfollowed):
        return [file_error(file, step.line, step.reason, Verdict.UNSUPPORTED)]
    if isinstance(step, PassedOver):
        return [Skipped(Location(file, step.line), step.reason, step.is_by_lit)]
    try:
        reports = list(compiled[id(step)])
    except BadFlags as error:
        place, reason = Location(file, step.command.line or 1), f"the compiler does not take the flags: {error}"
        rejected = evolve(file_result(place, reason), command=step.command)
        reports = [Skipped(place, _MAY_FAIL) if None in step.command.tolerated else rejected]
    return [_in_doubt(report, step.assumed) for report in reports] if step.assumed else reports


def plan_for(test: Input, name: str, given: Command | None, compiler: Compiler) -> Plan:
    if given:
        return Plan((Run(test, given),))
    if test.is_bytecode or "RUN:" not in test.text:
        return Plan()
    from verify.frontends.lit.planning import plan_of  # Importing lit takes a while.

    return plan_of(test, Path(shown_name(name)), compiler)


def _of_file(
    file: str, plan: Plan, is_blank: bool, is_named: bool, compiled: Mapping[int, Iterator[Report]]
) -> list[Report]:
    """`compiled` has the reports of each of its runs, by the run's identity."""
    steps = [step for step in plan.steps if not isinstance(step, PassedOver) or step.is_by_lit]
    reports = [report for step in plan.steps for report in _reports(step, file, compiled)]
    if steps and reports:
        marked = (
            evolve(each, is_xfail=plan.is_expected_to_fail) if isinstance(each, FunctionResult) else each
            for each in reports
        )
        return sorted(dict.fromkeys(marked), key=lambda report: (report.location.file, report.location.line))
    why = "the file has no function with a body"
    if not is_blank and not steps:
        why = "no RUN line runs the compiler on the file, and no flags follow --"
    return [file_error(file, 1, f"nothing to check: {why}") if is_named else Skipped(Location(file, 1), why)]


def run_files(
    names: Mapping[str, bool], given: Command | None, compiler: Compiler, ignored: Collection[str]
) -> list[Report]:
    """Each name comes with whether the user gave it. A file that was found in a folder need not be a test."""
    plans: dict[str, tuple[Plan, bool]] = {}
    reports: dict[str, list[Report]] = {}
    for name in names:
        try:
            test = read_input(name)
            plans[name] = plan_for(test, name, given, compiler), not test.text.strip()
        except BadFile as error:
            reports[name] = [file_error(shown_name(name), error.line, str(error))]
    jobs = [_job(step, compiler) for plan, _ in plans.values() for step in plan.steps if isinstance(step, Run)]
    attempts = attempt_together({job.driver: job.units for job in jobs})
    compiled = {id(job.run): _compiled(job, attempts[job.driver], ignored) for job in jobs}
    for name, (plan, is_blank) in plans.items():
        reports[name] = _of_file(shown_name(name), plan, is_blank, names[name], compiled)
    return [report for name in names for report in reports[name]]

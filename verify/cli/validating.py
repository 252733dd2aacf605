"""The steps that `tv` and `opt` share."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from attrs import evolve

from verify.asm.lexical import BadFile
from verify.cli.options import Failure, writing
from verify.cli.shares import Share
from verify.frontends.functions.results import FunctionResult, Report, Skipped, file_error
from verify.prove.problem import Limits
from verify.prove.results import Verdict
from verify.report import functions, terminal
from verify.report.causes import by_cause
from verify.report.json_output import print_json
from verify.report.status import OK, allowed_verdicts, function_status, worst
from verify.report.tally import Tally
from verify.run.functions import expecting
from verify.run.functions.effects import ask_about_effects
from verify.run.functions.validating import Settings, is_pending, validate
from verify.run.workers import default_workers
from verify.toolchain.compiler import Compiler

if TYPE_CHECKING:
    from verify.reproduce.exhibits import Exhibitor

_ALL_SKIPPED = "nothing to check: everything was skipped"


def settings(
    workers: int | None,
    timeout: float,
    limits: Limits,
    ignored: tuple[str, ...],
    ops: tuple[str, ...],
    includes: tuple[str, ...],
    no_cache: bool,
    compiler: Compiler,
) -> Settings:
    how = Settings(workers or default_workers(), timeout, limits, ignored, uses_cache=not no_cache)
    if not ops:
        return how
    from verify.cli.loading import op_files

    return evolve(how, dialects=op_files(ops, includes, compiler, how.workers, timeout))


def expectations(name: str | None) -> list[expecting.Expectation]:
    try:
        return expecting.read_expectations(name) if name else []
    except BadFile as error:
        raise Failure(f"{name}:{error.line}: {error}") from None


def settle(reports: Sequence[Report], compiler: Compiler, settings: Settings, bar: terminal.Bar) -> list[Report]:
    bar.extend(sum(map(is_pending, reports)))
    ask_about_effects(
        [each.pair for each in reports if isinstance(each, FunctionResult) and is_pending(each) and each.pair], compiler
    )
    return validate(reports, compiler.modelled_as, settings, bar.advance)


def _exhibitor(compiler: Compiler) -> Exhibitor:
    from verify.reproduce.exhibits import Exhibitor

    return Exhibitor(compiler)


def finish(
    reports: Sequence[Report],
    compiler: Compiler,
    expected: Sequence[expecting.Expectation],
    share: Share,
    as_json: bool,
    export: Path | None,
    junit: Path | None,
    sarif: Path | None,
    allow_unsupported: bool,
    min_decided: float | None,
) -> NoReturn:
    allowed = allowed_verdicts(allow_unsupported, min_decided)
    skipped = [each for each in reports if isinstance(each, Skipped)]
    results = [each for each in reports if isinstance(each, FunctionResult)]
    results, stale = expecting.applied(expected, results, lambda result: function_status(result) != OK)
    stale = list(filter(share.judges, stale))
    # A test that rules itself out on this build passes under lit, too.
    is_pointless = bool(skipped) and not results and share.is_whole and not any(each.is_by_lit for each in skipped)
    exported: list[list[tuple[Path, Path | None]]] = [[] for _ in results]
    failed = [each for each in results if each.verdict in (Verdict.REFUTED, Verdict.ERROR) and not each.is_expected]
    groups, tally = [] if as_json else by_cause(failed), Tally.of_functions(results)
    shown = failed if junit or sarif else [first for _, (first, *_) in groups]
    rewrites = dict(zip(shown, _exhibitor(compiler).rewrites(shown) if shown else (), strict=True))
    if not as_json:
        terminal.print_stand_in(compiler)
        functions.print_results(results, groups, rewrites, skipped, allowed)
    functions.print_stale(stale, as_json)
    if export:
        from verify.report.export import export_functions

        with writing(export):
            exported = export_functions(results, export, _exhibitor(compiler))
    if junit or sarif:
        from verify.cli.ci_files import write_ci_files
        from verify.report.cases import function_case, shortfall_cases, skipped_case

        errors = [file_error(each.location.file, 1, _ALL_SKIPPED) for each in skipped[:1] if is_pointless]
        cases = [function_case(each, rewrites.get(each), allowed) for each in results + errors]
        write_ci_files([*cases, *map(skipped_case, skipped), *shortfall_cases(tally, min_decided)], junit, sarif)
    if as_json:
        print_json(
            (functions.result_entry(result, paths) for result, paths in zip(results, exported, strict=True)),
            compiler,
            skipped=[{"location": str(each.location), "reason": each.reason} for each in skipped],
            no_longer_failing=[{"location": str(each.location), "entry": each.text} for each in stale],
            summary=tally.entry(),
        )
    if is_pointless:
        raise Failure(_ALL_SKIPPED)
    statuses = [function_status(result, allowed) for result in results]
    sys.exit(worst([*statuses, terminal.judge_share(tally, min_decided, as_json)]))

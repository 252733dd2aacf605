"""The steps that the commands which prove rules share."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from verify.base.errors import Location
from verify.base.needs import Need
from verify.cli.options import Failure, writing
from verify.frontends.rules.results import Detail, Result
from verify.prove.problem import Limits
from verify.report import terminal
from verify.report.json_output import print_json, result_entry
from verify.report.status import allowed_verdicts, status_of, worst
from verify.report.tally import Tally
from verify.run.checking import Settings, check
from verify.run.discovery import Found, discover
from verify.run.loader import RuleFile, file_error
from verify.run.workers import default_workers
from verify.toolchain.compiler import Compiler, ToolError
from verify.toolchain.second_solver import load_cvc5

if TYPE_CHECKING:
    from verify.cli.sharding import Shard
    from verify.frontends.cpp.changes import Changes


def settings(
    workers: int | None,
    timeout: float,
    no_cache: bool,
    detail: Detail = Detail.VERDICT,
    cross_check: bool = False,
    max_rank: int | None = None,
    assume_no: frozenset[Need] = frozenset(),
) -> Settings:
    if cross_check:
        try:
            load_cvc5()
        except ToolError as error:
            raise Failure(str(error)) from None
    return Settings(
        workers or default_workers(),
        timeout,
        max(detail, Detail.QUERIES) if cross_check else detail,
        cross_check,
        Limits(max_rank, assume_no),
        uses_cache=not no_cache,
    )


def rule_files(names: Sequence[str], suffixes: tuple[str, ...] = (".py",)) -> tuple[list[RuleFile], list[Result]]:
    known = [name for name in names if Path(name).suffix.lower() in suffixes]
    reason = f"a rule file ends in {' or '.join(suffixes)}"
    errors = [file_error(Location(name, 1), reason) for name in names if name not in known]
    return [RuleFile(Path(name), name) for name in known], errors


def matching(rules: Sequence[Found], keyword: str, errors: Sequence[Result]) -> list[Found]:
    rules = [found for found in rules if keyword in found.info.name]
    if not rules and not errors:
        why = f'no rule has "{keyword}" in its name' if keyword else "the files hold no rules"
        raise Failure(f"nothing to check: {why}")
    return rules


def without_entry_points(known: Sequence[RuleFile], rules: Sequence[Found], errors: Sequence[Result]) -> list[Result]:
    """An error for each C++ file that has none, if no file has any. A whole folder of sources may be named."""
    reason = "no folds here; a fold is an op's `fold` or `canonicalize`, or a pattern's `matchAndRewrite`"
    return [] if rules or errors else [file_error(Location(file.shown, 1), reason) for file in known if file.is_cpp]


def changes_since(revision: str, names: Sequence[str]) -> Changes:
    from verify.frontends.cpp.changes import Changes

    try:
        return Changes(revision, Path(names[0]).parent if names else Path())
    except ToolError as error:
        raise Failure(str(error)) from None


def select(files: Sequence[RuleFile], keyword: str, how: Settings) -> tuple[list[Found], list[Result]]:
    rules, errors = discover(files, how.workers, how.timeout, how.uses_cache)
    return matching(rules, keyword, errors), errors


def prove(rules: Sequence[Found], how: Settings, suggest: bool = False) -> list[Result]:
    with terminal.progress("Proving", len(rules)) as advance:
        results = check(rules, how, advance)
    return _with_guards(results, rules, how) if suggest else results


def prove_changes(rules: Sequence[Found], changes: Changes, shard: Shard, how: Settings, suggest: bool) -> list[Result]:
    from verify.run.revisions import changed_rules, check_both

    pairs = shard.own(changed_rules(rules, changes, how))
    with terminal.progress("Proving", sum(1 + (old is not None) for _, old in pairs)) as advance:
        results = check_both(pairs, how, advance)
    return _with_guards(results, rules, how) if suggest else results


def _with_guards(results: Sequence[Result], rules: Sequence[Found], how: Settings) -> list[Result]:
    from verify.run.suggesting import with_suggestions

    with terminal.progress("Seeking guards", sum(result.counterexample is not None for result in results)) as advance:
        return with_suggestions(results, rules, how, advance)


def finish(
    results: Sequence[Result],
    as_json: bool = False,
    export: Path | None = None,
    junit: Path | None = None,
    sarif: Path | None = None,
    allow_unsupported: bool = False,
    min_decided: float | None = None,
    explain: bool = False,
    compiler: Compiler | None = None,
) -> NoReturn:
    """`compiler` is the one whose tools read the patterns, if there were any."""
    allowed = allowed_verdicts(allow_unsupported, min_decided)
    exported: list[list[Path]] = [[] for _ in results]
    tally = Tally.of_rules(results)
    if not as_json:
        if compiler:
            terminal.print_stand_in(compiler)
        terminal.print_results(results, explain)
    if export:
        from verify.report.export import export as export_all

        with writing(export):
            exported = export_all(results, export)
    if junit or sarif:
        from verify.cli.ci_files import write_ci_files
        from verify.report.cases import rule_cases, shortfall_cases

        cases = [case for result in results for case in rule_cases(result, allowed)]
        write_ci_files([*cases, *shortfall_cases(tally, min_decided)], junit, sarif)
    if as_json:
        print_json(map(result_entry, results, exported), compiler, summary=tally.entry())
    statuses = [status_of(result, allowed) for result in results]
    sys.exit(worst([*statuses, terminal.judge_share(tally, min_decided, as_json)]))

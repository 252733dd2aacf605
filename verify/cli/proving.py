"""The steps that the commands which prove rules share."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from verify.cli.options import Failure
from verify.prove.results import Result
from verify.report import terminal
from verify.report.export import export as export_all
from verify.report.json_output import print_json, result_entry
from verify.report.status import status_of, worst
from verify.run.checking import Settings, check
from verify.run.discovery import Found, discover
from verify.run.loader import RuleFile
from verify.run.workers import default_workers


def settings(workers: int | None, timeout: float, detailed: bool = False) -> Settings:
    return Settings(workers or default_workers(), timeout, detailed)


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise Failure(f"cannot write {error.filename or folder}: {error.strerror}") from None


def select(files: Sequence[RuleFile], keyword: str, how: Settings) -> tuple[list[Found], list[Result]]:
    rules, errors = discover(files, how.workers, how.timeout)
    rules = [found for found in rules if keyword in found.info.name]
    if not rules and not errors:
        raise Failure(f'nothing to check: no rule has "{keyword}" in its name')
    return rules, errors


def prove(rules: Sequence[Found], how: Settings) -> list[Result]:
    with terminal.progress("Proving", len(rules)) as advance:
        return check(rules, how, advance)


def finish(
    results: Sequence[Result], as_json: bool, export: Path | None, allow_unsupported: bool, explain: bool = False
) -> NoReturn:
    exported: list[Path | None] = [None] * len(results)
    if not as_json:
        terminal.print_results(results, explain)
    if export:
        with writing(export):
            exported = export_all(results, export)
    if as_json:
        print_json(map(result_entry, results, exported))
    sys.exit(worst(status_of(result, allow_unsupported) for result in results))

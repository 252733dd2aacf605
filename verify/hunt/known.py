"""What `--expect` mutes: findings by their names, and the causes of the tests that it lists."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from verify.asm.lexical import BadFile
from verify.frontends.functions.inputs import read_input
from verify.frontends.lit.steps import Run
from verify.hunt.causes import Cause
from verify.hunt.grounds import functions_of
from verify.hunt.judging import Judge
from verify.hunt.ledger import Ledger
from verify.prove.budgets import budget_for
from verify.run.functions.expecting import Expectation
from verify.run.functions.opt import plan_for
from verify.run.functions.validating import Settings
from verify.run.workers import run_jobs, send_early
from verify.toolchain.compiler import Compiler


def _path(entry: Expectation) -> Path | None:
    places = (Path(entry.location.file).parent.joinpath(*entry.file), Path(*entry.file))
    return next((path for path in places if path.is_file()), None)


def _causes(path: Path, function: str, compiler: Compiler, settings: Settings) -> Iterator[Cause]:
    """As this compiler shows them, so that a new build, with other addresses, is muted too."""
    try:
        runs = [
            each for each in plan_for(read_input(str(path)), str(path), None, compiler).steps if isinstance(each, Run)
        ]
        candidates = {
            run: [each for each in functions_of(run, compiler) if function in ("", each.function)] for run in runs
        }
    except BadFile:
        return
    for run, own in candidates.items():
        judge = Judge(compiler, run.command, settings, partial(send_early, None))
        trials = judge.screen.read([each.text for each in own])
        judge.screen.transform(trials)
        for candidate, trial in zip(own, trials, strict=True):
            pair = None if trial.symptom else judge.changed_pair(trial, candidate.function)
            for symptom in judge.symptoms(trial, pair, budget_for(settings.timeout))[0]:
                yield Cause.of(symptom, trial, run.command)


def ledger_for(
    expected: Sequence[Expectation], compiler: Compiler, settings: Settings
) -> tuple[Ledger, list[Expectation]]:
    """With the listed tests that show no fault on this compiler, and so mute nothing by their cause."""
    tests = [(each, path) for each in expected if each.file and (path := _path(each))]
    jobs = [partial(_causes, path, each.function, compiler, settings) for each, path in tests]
    messages = run_jobs(jobs, settings.workers, 2 * settings.timeout + 2, groups=[None] * len(jobs))
    shown = [(job, each) for job, each in messages if isinstance(each, Cause)]
    failing = {job for job, _ in shown}
    stale = [each for job, (each, _) in enumerate(tests) if job not in failing]
    return Ledger([cause for _, cause in shown], expected), stale


def missing_tests(expected: Sequence[Expectation], seeds: Iterable[str]) -> list[Expectation]:
    """The entries that name neither a file nor the end of a seed's path."""
    paths = [Path(each).absolute() for each in seeds]
    return [each for each in expected if each.file and not _path(each) and not any(map(each.is_of, paths))]

"""Checks rules, each in a worker."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from attrs import evolve, frozen

from verify.dialects import registry
from verify.prove.judge import Judge
from verify.prove.results import CrossCheck, Result, Verdict
from verify.run.cross_check import cross_checked
from verify.run.discovery import Found
from verify.run.loader import load
from verify.run.watchdog import watching
from verify.run.workers import Ended, run_jobs


@frozen
class Settings:
    workers: int
    timeout: float
    """For each result."""
    detailed: bool = False
    cross_check: bool = False
    max_rank: int | None = None
    """In the place of each rule's own bound."""
    uses_cache: bool = False


def _check(found: Found, settings: Settings) -> Iterator[tuple[Result | None, list[Result]]]:
    """Each result, with stand-ins for those still to come in case the worker dies. None is a sign of life."""
    loaded = load(found.file)
    rule = loaded.rules[found.number]
    judge = Judge(rule, found.info, settings.max_rank, settings.detailed or settings.cross_check, loaded.registry)
    with watching(rule.location.file):
        for result in judge.results():
            if settings.cross_check and (proof := result.proof):
                result = evolve(result, cross_check=CrossCheck())
                for query in proof.queries:
                    yield None, [Result(result.rule, Verdict.UNKNOWN), *judge.awaited()]
                    result = cross_checked(result, query)
            yield result, judge.awaited()


def check(rules: Sequence[Found], settings: Settings, on_rule_done: Callable[[], None] = lambda: None) -> list[Result]:
    """The results in the order of `rules`, each rule's own first."""
    registry()  # Once, not in every worker.
    results: list[list[Result]] = [[] for _ in rules]
    awaited = [[Result(found.info, Verdict.UNKNOWN)] for found in rules]
    jobs = [partial(_check, found, settings) for found in rules]
    for number, message in run_jobs(jobs, settings.workers, settings.timeout):
        if isinstance(message, Ended):
            if message.failure:
                verdict = Verdict.UNKNOWN if message.timed_out else Verdict.ERROR
                results[number] += [evolve(lost, verdict=verdict, reason=message.failure) for lost in awaited[number]]
            on_rule_done()
        else:
            result, awaited[number] = message
            if result is not None:
                results[number].append(result)
    return [result for own in results for result in own]

"""Checks rules, each in a worker."""

from __future__ import annotations

import gc
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from attrs import define, evolve, field, frozen

from verify.cpp.source.files import Consulted
from verify.frontends.python.watchdog import watching
from verify.frontends.rules.judge import Judge
from verify.frontends.rules.results import CrossCheck, Detail, Result
from verify.prove.problem import Limits
from verify.prove.results import Verdict
from verify.run.cache.layouts import Layout, relocated
from verify.run.cache.store import Store, digest
from verify.run.cross_check import cross_checked
from verify.run.discovery import Found, agrees_with, are_current, consulted_for
from verify.run.loader import RuleFile, loaded_once, preload
from verify.run.workers import Ended, run_jobs, send_early


@frozen
class Settings:
    """How rules are checked."""

    workers: int
    timeout: float
    """For each result."""
    detail: Detail = Detail.VERDICT
    cross_check: bool = False
    limits: Limits = field(factory=Limits)
    uses_cache: bool = False


def _check(
    found: Found, settings: Settings, settled: Collection[str | None]
) -> Iterator[tuple[Result | None, list[Result]] | Consulted]:
    """Each result that is not `settled`, with stand-ins for those to come in case the worker dies.

    None is a sign of life. What it reads is sent at once, so that a timeout can be kept too.
    """
    loaded = loaded_once(found.file)
    rule = found.rule_in(loaded)
    judge = Judge(rule, found.info, settings.limits, settings.detail, loaded.registry)
    if found.file.cpp:
        yield consulted_for(found.file)
        found.file.cpp.files.on_answer = send_early
    if None not in settled:
        judge.on_fault = lambda result: send_early((None, [result, *judge.awaited()]))
        judge.on_progress = lambda: send_early((None, [Result(found.info, Verdict.UNKNOWN), *judge.awaited()]))
    with watching(rule.location.file):
        for result in judge.results(settled):
            if settings.cross_check and result.verdict is Verdict.PROVED and result.without_guard is None:
                result = evolve(result, cross_check=CrossCheck())
                for query in result.queries:
                    yield None, [Result(result.rule, Verdict.UNKNOWN), *judge.awaited()]
                    result = cross_checked(result, query)
            yield result, judge.awaited()


def _key(found: Found, settings: Settings) -> str | None:
    limits = settings.limits.max_rank, sorted(settings.limits.assumed_away)
    return found.key and digest(found.key, settings.detail.value, settings.cross_check, limits)


def _timeout_key(found: Found, settings: Settings) -> str | None:
    """Of C++ that ran out of time. Those of a whole compiler would make each run as slow as the first."""
    key = _key(found, settings)
    return digest(key, settings.timeout) if key and found.file.is_cpp else None


def _can_be_kept(file: RuleFile, result: Result) -> bool:
    """An error names a line, which an edit elsewhere in a rule file moves. A second solver stops by the clock."""
    return all(
        file.is_cpp or verdict not in (Verdict.ERROR, Verdict.UNSUPPORTED, Verdict.VACUOUS)
        for verdict in (result.verdict, *(each.verdict for each in result.undecided))
    ) and not (result.cross_check and result.cross_check.undecided)


@define
class _Progress:
    found: Found
    results: list[Result]
    awaited: list[Result]
    has_failed: bool = False
    consulted: Consulted = field(factory=dict)

    @property
    def settled(self) -> list[str | None]:
        return [result.without_guard for result in self.results]

    def hear(self, result: Result | None, awaited: list[Result]) -> None:
        self.results += [result] if result else []
        # A worker that took over may not know of every guard that the first had met.
        known = {each.without_guard: each for each in (*awaited, *(self.awaited if self.has_failed else ()))}
        self.awaited = [each for guard, each in known.items() if guard not in self.settled]

    def end(self, ended: Ended) -> None:
        """A failure costs the result that was under way. Another worker takes up the rest."""
        if self.awaited:
            verdict = Verdict.ERROR if ended.failure and not ended.timed_out else Verdict.UNKNOWN
            reason = ended.failure or "only a variant whose worker failed reaches this guard"
            self.results.append(self.awaited.pop(0).cut_short(reason, verdict, ("timeout",) * ended.timed_out))
            self.has_failed = True


def _started(found: Found, entry: tuple[Layout, Sequence[Result], Consulted] | None) -> _Progress:
    kept = relocated(entry[1], entry[0], found.layout) if entry and agrees_with(found.file, entry[2]) else None
    if kept is None:
        return _Progress(found, [], [Result(found.info, Verdict.UNKNOWN)])
    info = evolve(found.info, releases=kept[0].rule.releases)
    return _Progress(found, [evolve(result, rule=info, seconds=0.0) for result in kept], [])


def check(rules: Sequence[Found], settings: Settings, on_rule_done: Callable[[], None] = lambda: None) -> list[Result]:
    """The results in the order of `rules`, each rule's own first."""
    store = Store(settings.uses_cache)
    # Reading makes many small objects and no garbage, so the collector would only take time.
    gc.disable()
    progress = [
        _started(found, store.get(_key(found, settings)) or store.get(_timeout_key(found, settings))) for found in rules
    ]
    gc.freeze()
    gc.enable()
    for _ in (each for each in progress if not each.awaited):
        on_rule_done()
    while pending := [each for each in progress if each.awaited]:
        preload(list(dict.fromkeys(each.found.file for each in pending)))
        pending.sort(key=lambda each: each.found.is_quick)
        jobs = [partial(_check, each.found, settings, each.settled) for each in pending]
        # Only a user's Python can leave something behind for another file's rules.
        groups = [None if each.found.file.is_self_contained else each.found.file for each in pending]
        for number, message in run_jobs(jobs, settings.workers, settings.timeout, groups):
            own = pending[number]
            if isinstance(message, dict):
                own.consulted |= message
                continue
            if not isinstance(message, Ended):
                own.hear(*message)
                continue
            own.end(message)
            if not own.awaited:
                on_rule_done()
                is_lasting = all(_can_be_kept(own.found.file, each) for each in own.results)
                if (message.timed_out or not own.has_failed) and is_lasting and are_current(own.found.inputs):
                    key = (_timeout_key if message.timed_out else _key)(own.found, settings)
                    store.put(key, (own.found.layout, own.results, own.consulted))
    return _with_shared_coverage([result for each in progress for result in each.results])


def _with_shared_coverage(results: list[Result]) -> list[Result]:
    """A helper's statement is unreached only if no rule reaches it, and is then listed once."""
    seen = {site for result in results if result.coverage for site in result.coverage.reached}
    for number, result in enumerate(results):
        if result.coverage:
            own = tuple(each for each in result.coverage.unreached if not (each.is_shared and each.site in seen))
            seen.update(each.site for each in own)
            results[number] = evolve(result, coverage=evolve(result.coverage, unreached=own))
    return results

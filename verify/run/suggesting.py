"""Seeks a guard for each refuted result, each in a worker."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from attrs import evolve

from verify.frontends.rules.results import Result, Suggestion
from verify.frontends.rules.variant import Subject
from verify.prove.results import Change
from verify.run.checking import Settings
from verify.run.discovery import Found
from verify.run.loader import load
from verify.run.workers import Ended, run_jobs
from verify.suggest.cpp_guards import last_chance, past, placed
from verify.suggest.suggester import Suggester

_NONE = "no guard in the vocabulary was found under which it is proved and still fires"


def _suggestions(found: Found, result: Result, settings: Settings) -> Iterator[Suggestion | None]:
    loaded, counterexample = load(found.file), result.counterexample
    assert counterexample is not None
    rule = evolve(found.rule_in(loaded), releases=result.rule.releases)
    subject = Subject.within(settings.limits, rule, loaded.registry)
    releases, dropped = result.missing_in or rule.releases, counterexample.dropped
    if rule.declaration is None:
        yield from Suggester(subject, dropped, releases).suggestions(counterexample.model)
    elif statement := last_chance(subject, counterexample):
        for each in Suggester(past(subject, statement), dropped, releases).suggestions(counterexample.model):
            yield each and placed(each, rule.declaration, statement)


def with_suggestions(
    results: Sequence[Result], rules: Sequence[Found], settings: Settings, on_done: Callable[[], None]
) -> list[Result]:
    """If time runs out, the weakest guard that was proved by then stands."""
    by_place = {(found.info.name, found.info.location): found for found in rules}
    refuted = [n for n, each in enumerate(results) if each.faults and each.faults[0].change is not Change.KEPT]
    done = [evolve(result, no_suggestion=_NONE) if n in refuted else result for n, result in enumerate(results)]
    jobs = [
        partial(_suggestions, by_place[done[n].rule.name, done[n].rule.location], done[n], settings) for n in refuted
    ]
    for job, message in run_jobs(jobs, settings.workers, settings.timeout):
        if isinstance(message, Ended):
            if message.failure and done[refuted[job]].suggestion is None:
                done[refuted[job]] = evolve(done[refuted[job]], no_suggestion=f"no guard was found: {message.failure}")
            on_done()
        elif message is not None:
            done[refuted[job]] = evolve(done[refuted[job]], suggestion=message, no_suggestion=None)
    return done

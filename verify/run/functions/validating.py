"""Checks pairs of functions in worker processes."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from attrs import evolve, field, frozen

from verify.base.context import DEFAULT_MAX_RANK
from verify.base.errors import RuleError, Unsupported
from verify.base.releases import Release
from verify.dialects import Registry, import_ops, registry
from verify.frontends.functions.annotations import extras
from verify.frontends.functions.pairs import read_pair
from verify.frontends.functions.problem import FunctionProblem
from verify.frontends.functions.program import attributes_of
from verify.frontends.functions.results import FunctionResult, Pair, Report, Witness
from verify.prove.budgets import SURVEY, Budget, budget_for
from verify.prove.problem import Limits
from verify.prove.results import Finding, Outcome, Verdict
from verify.run.cache.pairs import PairCache
from verify.run.cache.records import encoded
from verify.run.cache.store import Store, digest
from verify.run.functions.modular import CallGraph
from verify.run.workers import Ended, run_jobs, send_early
from verify.smt.terms.paths import TooManyPaths
from verify.toolchain.background import Background

if TYPE_CHECKING:
    from verify.run.loader import RuleFile

_STACK_BYTES, _STACK_DEPTH = 1 << 30, 2_000_000
_VERDICTS = {Unsupported: Verdict.UNSUPPORTED, RuleError: Verdict.ERROR, TooManyPaths: Verdict.UNKNOWN}


@frozen
class Settings:
    """How functions are checked."""

    workers: int
    timeout: float
    limits: Limits = field(factory=Limits)
    ignored: Collection[str] = ()
    """Attributes that the user says have no meaning."""
    dialects: tuple[RuleFile, ...] = ()
    uses_cache: bool = False


@cache
def _custom_ops(files: tuple[RuleFile, ...]) -> Registry:
    """This runs the user's Python, so it belongs in a worker."""
    from verify.run.loader import load

    return Registry(op for file in files for op in load(file).ops)


def modelled_ops(settings: Settings) -> Registry:
    return _custom_ops(settings.dialects) if settings.dialects else registry()


def settle(
    pair: Pair,
    release: Release,
    settings: Settings,
    on_fault: Callable[[Outcome[Witness]], None] = lambda _: None,
    budget: Budget | None = None,
) -> Outcome[Witness]:
    limits, ops = settings.limits, modelled_ops(settings)
    problem = FunctionProblem(
        registry=ops,
        releases=(release,),
        location=pair.source.program.location(pair.source.entry.op),
        max_rank=DEFAULT_MAX_RANK if limits.max_rank is None else limits.max_rank,
        assumed_away=limits.assumed_away,
        budget=SURVEY if pair.trusted else budget or budget_for(settings.timeout),
        trusts_callees=bool(pair.trusted),
    )
    try:
        outcome = problem.settle(partial(read_pair, pair, settings.ignored, ops, release), on_fault)
    except (Unsupported, RuleError, TooManyPaths) as error:
        verdict, blocker = (
            next(v for kind, v in _VERDICTS.items() if isinstance(error, kind)),
            getattr(error, "blocker", None),
        )
        return Outcome(verdict=verdict, reason=str(error), blockers=(blocker,) if blocker else ())
    used = (name for each in (pair.source, pair.target) for op in each.entry.op.walk() for name in attributes_of(op))
    passed_over = sorted({*extras(pair.source.entry, ()), *set(settings.ignored).intersection(used)})
    return (
        evolve(outcome, scope={**outcome.scope, "attributes passed over": ", ".join(passed_over)})
        if passed_over
        else outcome
    )


def _job(pair: Pair, release: Release, settings: Settings) -> Iterator[Outcome[Witness]]:
    start = time.perf_counter()
    modelled_ops(settings)  # Only the main thread can watch for an endless loop.
    # An element is worked out by recursion through all the ops that lead to it.
    threading.stack_size(_STACK_BYTES)
    sys.setrecursionlimit(_STACK_DEPTH)
    outcome = Background(partial(settle, pair, release, settings, send_early)).result()
    yield evolve(outcome, seconds=time.perf_counter() - start)


def is_pending(report: Report) -> bool:
    return isinstance(report, FunctionResult) and report.verdict is Verdict.UNKNOWN and report.reason is None


def _keys(files: Sequence[RuleFile]) -> list[str | None]:
    from verify.run.discovery import python_key

    return list(map(python_key, files))


def _how(release: Release, settings: Settings) -> str | None:
    """A digest of all that bears on an outcome, but for the functions and the timeout."""
    if not settings.uses_cache:
        return None
    ops = _keys(settings.dialects) if settings.dialects else []
    options = evolve(settings, workers=0, timeout=0, ignored=frozenset(settings.ignored), dialects=())
    return None if None in ops else digest(release, encoded(options), ops, budget_for(settings.timeout))


def _op_names(pairs: Sequence[Pair]) -> list[str]:
    """But for the terminators, which seldom have a class, and so would have every dialect searched."""
    sides = (side for pair in pairs for side in (pair.source, pair.target))
    entries = {entry for side in sides for entry in side.program.needed_by(side.entry)}
    blocks = (block for entry in entries for op in entry.op.walk() for region in op.regions for block in region)
    return sorted({op.name for block in blocks for op in block.ops[:-1]})


def _outcomes(
    pairs: Sequence[Pair], release: Release, settings: Settings
) -> Iterator[tuple[Pair, Outcome[Finding], Ended]]:
    """Each as its job ends."""
    import_ops(None if settings.dialects else _op_names(pairs))
    jobs = [partial(_job, pair, release, settings) for pair in pairs]
    so_far: dict[int, Outcome[Finding]] = {}
    for number, message in run_jobs(jobs, settings.workers, settings.timeout, groups=[None] * len(jobs)):
        if not isinstance(message, Ended):
            so_far[number] = message
            continue
        outcome = so_far.pop(number, Outcome(verdict=Verdict.UNKNOWN))
        if message.timed_out:
            outcome = evolve(outcome, seconds=settings.timeout)
        if message.failure:
            verdict, blocker = (Verdict.UNKNOWN, "timeout") if message.timed_out else (Verdict.ERROR, "error")
            outcome = outcome.cut_short(message.failure, verdict, (blocker,))
        yield pairs[number], outcome, message


def validate(
    reports: Sequence[Report], release: Release, settings: Settings, on_done: Callable[[int], None]
) -> list[Report]:
    """`reports`, with a verdict on each that is pending. `on_done` is told how many more have one."""
    how = _how(release, settings)
    kept = PairCache(Store(how is not None), how, settings.timeout)
    pending = {each: each.pair for each in reports if isinstance(each, FunctionResult) and is_pending(each)}
    pairs, outcomes = [pair for pair in pending.values() if pair], dict[Pair, Outcome[Finding]]()

    def note(pair: Pair, outcome: Outcome[Finding], ended: Ended) -> None:
        outcomes[pair] = outcome
        # The user's ops may have been edited since the run began.
        if (ended.timed_out or not ended.failure) and (not settings.dialects or _how(release, settings) == how):
            kept.put(pair, outcome, ended.timed_out)
        on_done(1)

    def waiting() -> list[Pair]:
        found = {pair: outcome for pair in pairs if pair not in outcomes and (outcome := kept.get(pair))}
        outcomes.update(found)
        on_done(len(found))
        return [pair for pair in pairs if pair not in outcomes]

    # A callee that is proved only under an assumption says nothing of what its caller gives it.
    graph, first = CallGraph([] if settings.limits.assumed_away else pairs), waiting()
    modular, attempts = graph.attempts(first), dict[Pair, Outcome[Finding]]()
    # Several RUN lines often give one pair. Its copies wait for the second round, and find it in the cache.
    due = {modular.get(pair, pair): pair for pair in {kept.key(pair) or pair: pair for pair in first}.values()}
    for pair, outcome, ended in _outcomes(list(due), release, settings) if due else ():
        if pair.trusted:
            attempts[due[pair]] = outcome
        else:
            note(pair, outcome, ended)
    waiting()
    for pair, outcome in list(graph.proved(attempts, outcomes)):
        note(pair, outcome, Ended())
    rest = waiting()
    for each in _outcomes(rest, release, settings) if rest else ():
        note(*each)
    settled: dict[Report, Report] = {each: each.settled_as(outcomes[pair]) for each, pair in pending.items() if pair}
    return [settled.get(each, each) for each in reports]

"""Cuts the facts of a proof down until none can be left out."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import product

from verify.prove.prover import Prover
from verify.smt.solvers.integer_queries import ABSTRACTIONS, Abstraction
from verify.smt.solvers.local_search import LocalSearch
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.evaluation import TooLargeToEvaluate

_MAX_HARD_FACTS = 12
Attempt = Callable[[Sequence[Term]], list[Term] | None]
"""Those of some facts that it proves the claim from."""


def minimal_core(claim: Term, facts: Sequence[Term], lemmas: Sequence[Term], prover: Prover) -> list[Term] | None:
    """Some of `facts` that imply `claim`, or None if only a proof from them all is known.

    Without any one of them, the same method no longer shows it. The first of `facts` are the first to be left out. The
    `lemmas` follow from the facts, and are used only where no quick proof does without them.
    """

    def quick(abstraction: Abstraction, some: Sequence[Term], is_doubted: bool = True) -> list[Term] | None:
        core = prover.core(claim, some, is_doubted, [abstraction])
        return None if core is None else [fact for fact in some if fact in core]

    def thorough(some: Sequence[Term]) -> list[Term] | None:
        return list(some) if prover.refutes(t.and_(*some, t.not_(claim))) else None

    attempt: Attempt = thorough
    core = None
    for given, abstraction in product([facts, *[[*lemmas, *facts]] * bool(lemmas)], ABSTRACTIONS):
        if (core := quick(abstraction, given, is_doubted=False)) is not None:
            attempt = partial(quick, abstraction)
            break
    if core is None or len(core) >= len(facts) > _MAX_HARD_FACTS:
        likely = _likely_core(claim, facts)
        if len(likely) <= _MAX_HARD_FACTS and thorough(likely) is not None:
            attempt, core = thorough, likely
        elif core is not None:
            core = _without_runs(core, attempt, len(core) // 4)
    return None if core is None else _without_runs(core, attempt, 1)


def _without_runs(core: list[Term], attempt: Attempt, length: int) -> list[Term]:
    """Leaves out each run of that many facts that the proof can do without."""
    for run in [set(core[start : start + length]) for start in range(0, len(core), length)]:
        if run.intersection(core) and (smaller := attempt([each for each in core if each not in run])) is not None:
            core = smaller
    return core


def _likely_core(claim: Term, facts: Sequence[Term]) -> list[Term]:
    """For a proof that does not say which facts it uses. Each of these rules out some way to break `claim`."""
    chosen: list[Term] = []
    local = LocalSearch()
    with suppress(TooLargeToEvaluate):
        while len(chosen) <= _MAX_HARD_FACTS and (model := local.model(t.not_(claim), chosen)):
            broken = [fact for fact in facts if not model.of(fact)]
            if not broken:
                break
            chosen.append(
                max(broken, key=lambda fact: (fact.support & claim.support).bit_count() / fact.support.bit_count())
            )
    return [fact for fact in facts if fact in chosen]

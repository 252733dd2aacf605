"""Groups the paths of a proof into cases."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import count, groupby
from typing import Any

from verify.base.faults import Claim, Obligation
from verify.base.releases import RELEASE
from verify.base.unknowns import Unknown
from verify.explain.enumerations import sole_unknown
from verify.prove.trial import Trial
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import Path, Step, StepKind
from verify.smt.terms.symbols import Role

_MAX_CASES, _MAX_STEPS = 6, 700

Walked = Path[Trial[Any]]


def is_about_ranks_or_release(condition: Term) -> bool:
    symbols = (term.param for term in t.everywhere(condition) if term.op == "apply")
    return all(symbol.role is Role.RANK or symbol == RELEASE for symbol in symbols)


def branches(path: Walked) -> list[Term]:
    return [step.condition for step in path.steps if step.kind is StepKind.BRANCH]


def claim_of(step: Step) -> tuple[object, ...] | None:
    """None unless it is an obligation that may fail on some path."""
    is_open = isinstance(step.note, Obligation) and step.stated is not t.TRUE
    return (step.note.fault, step.note.claim) if is_open and isinstance(step.note, Obligation) else None


def claims(path: Walked) -> set[object]:
    return set(filter(None, map(claim_of, path.steps)))


def features(path: Walked) -> set[object]:
    """Its claims, and how the rule's own tests came out."""
    tests = path.result.context.tested
    return {*claims(path), *(tests[each] for each in branches(path) if each in tests)}


Group = list[Walked]
"""Paths that differ only in ranks and in the release. The first has every feature that any of them has."""


def grouped(paths: Sequence[Walked], start: int = 0) -> list[Group]:
    """`paths` are in the explorer's order, and agree on their first `start` branches."""
    if len(paths) < 2:
        return [[path] for path in paths]
    taken = [branches(path) for path in paths]
    place = next(n for n in count(start) if any(own[n : n + 1] != taken[0][n : n + 1] for own in taken))
    runs = groupby(zip(taken, paths, strict=True), lambda pair: pair[0][place])
    sides = {condition: grouped([path for _, path in own], place + 1) for condition, own in runs}
    if not all(map(is_about_ranks_or_release, sides)):
        return [group for side in sides.values() for group in side]
    kept, *others = sides.values()
    for group in (group for side in others for group in side):
        own = features(group[0])
        if richer := next((each for each in kept if own <= features(each[0])), None):
            richer += group
        elif poorer := next((each for each in kept if features(each[0]) <= own), None):
            poorer[:0] = group
        else:
            kept.append(group)
    return kept


def _compares_values(path: Walked) -> bool:
    return any(getattr(step.note, "claim", None) == Claim.VALUE for step in path.steps)


def most_telling(groups: Sequence[Group]) -> list[Group]:
    """A few, each with the most features that those before it lack. Fewer still if their paths are long."""
    chosen, seen = list[Group](), set[object]()
    left = sorted(groups, key=lambda group: -len(features(group[0])))
    while left and len(chosen) < _MAX_CASES and sum(len(group[0].steps) for group in chosen) < _MAX_STEPS:
        best = max(left, key=lambda group: (not chosen and _compares_values(group[0]), len(features(group[0]) - seen)))
        chosen.append(best)
        seen |= features(best[0])
        left = [group for group in left if group is not best]
    return chosen


def distinctions(path: Walked, others: Sequence[Walked]) -> list[Term]:
    """What sets it apart: the branch at which it leaves each of `others`, and the wiring that only some match."""
    own = branches(path)
    forks = {next((a for a, b in zip(own, branches(each), strict=False) if a is not b), None) for each in others}
    common = set(own).intersection(*map(branches, others))
    matched = [each for each in own if _is_wiring(each) and each not in common]
    values = {each.param.key.path for each in matched}
    by_subject: dict[Term, list[Term]] = defaultdict(list)
    for condition in (each for each in own if each in forks or each in matched):
        # The choices that were passed over say nothing once one is taken.
        if not (_is_wiring(passed := t.not_(condition)) and passed.param.key.path in values):
            by_subject[sole_unknown(condition) or condition].append(condition)
    for subject, conditions in by_subject.items():
        conditions += [each for each in own if sole_unknown(each) is subject]
    return [next((c for c in each if c.op == "eq"), t.and_(*each)) for each in by_subject.values()]


def _is_wiring(condition: Term) -> bool:
    return condition.op == "apply" and condition.param.key.kind in (Unknown.PRODUCER, Unknown.SAME)

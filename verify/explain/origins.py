"""Says in words where each fact of a path comes from."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from verify.base.faults import MetPrecondition, Obligation
from verify.explain.arguments import IN_VERIFIER, MATCHED, Source
from verify.explain.cases import Walked
from verify.ir.ssa import ROOT, Operation, Value
from verify.prove.trial import is_about_definedness
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import Step, StepKind
from verify.smt.terms.values import Bool


class Origin(NamedTuple):
    source: Source
    words: str


def branch_words(path: Walked) -> dict[Term, str]:
    """For each branch of the rule's own. A test in a loop that goes both ways on one path says on which turn."""
    tested = path.result.context.tested
    outcomes, turns, words = set(tested.values()), Counter[str](), {}
    for condition, own in tested.items():
        test = own.rpartition(" is ")[0]
        turns[test] += 1
        goes_both_ways = {f"{test} is true", f"{test} is false"} <= outcomes
        words[condition] = own + f" (turn {turns[test]})" * goes_both_ways
    return words


def _origin(
    step: Step, fact: Term, path: Walked, forks: Container[Term], hazards: Mapping[Term, str], tests: Mapping[Term, str]
) -> Origin:
    context = path.result.context
    if isinstance(step.note, Obligation):
        return Origin(Source.PROVED, f"the claim that {step.note.claim}")
    if fact in context.guarded:
        return Origin(Source.RULE, f'the guard "{context.guarded[fact]}"')
    if step.kind is StepKind.BRANCH:
        if t.not_(step.condition) not in forks:
            return Origin(Source.PROVED, "a test that no valid input fails")
        test = tests.get(step.condition)
        return Origin(Source.RULE, f"the test {test}") if test else Origin(Source.MATCH, "what the rule has matched")
    if is_about_definedness(step):
        why = f", and would not be if {hazards[fact]}" if fact in hazards else ""
        return Origin(Source.DEFINEDNESS, f"the source is defined{why}")
    if step.note is None:
        return Origin(Source.MODEL, "what holds of all types and values")
    # The rule and its new ops have claims in the very same words, so a bare one would seem to prove itself.
    if isinstance(step.note, MetPrecondition):
        return Origin(Source.VERIFIER, f"{IN_VERIFIER}{step.note}")
    is_about_an_op = re.match(r"\w+\.[\w.]+ needs ", str(step.note))
    return Origin(Source.VERIFIER, f"{MATCHED if is_about_an_op else ''}{step.note}")


def hazards_by_fact(hazards: Sequence[tuple[Bool, str]]) -> dict[Term, str]:
    """For each fact that rules out some undefined behaviour, what that is."""
    return {fact: why for condition, why in hazards for fact in t.conjuncts(t.not_(condition.term))}


def origins(path: Walked, forks: Container[Term]) -> dict[Term, tuple[int, Origin]]:
    """Of each fact, with the number of the step that first has it."""
    comparison = path.result.comparison
    hazards = hazards_by_fact(comparison.source_run.hazards if comparison else [])
    found: dict[Term, tuple[int, Origin]] = {}
    tests = branch_words(path)
    for number, step in enumerate(path.steps):
        for fact in step.facts:
            if fact not in found:
                found[fact] = number, _origin(step, fact, path, forks, hazards, tests)
    return found


def own_names(path: Walked) -> dict[str, str]:
    """The variable of the rule that holds each op or value, by its path. One that could be mistaken is left out."""
    paths: dict[str, str] = {}
    for name, held in path.result.context.variables.items():
        own = held.label if isinstance(held, Operation) else held.name if isinstance(held, Value) else ""
        if own and own != ROOT:
            paths.setdefault(own, name)
    terms = t.notable(*(step.condition for step in path.steps))
    taken = {term.param.key.path for term in terms if term.op == "apply"}
    return {own: name for own, name in paths.items() if not any(_is_under(each, name) for each in taken)}


def _is_under(path: str, name: str) -> bool:
    return path == name or path.startswith((f"{name}.", f"{name}["))

"""What is already known of a condition, where the code that tests it runs."""

from __future__ import annotations

from functools import lru_cache
from typing import TypeVar

from verify.base.context import ir_context
from verify.base.errors import Inconclusive
from verify.base.faults import require
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import Run, current
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import TRUE, Bool, BoolLike, Int, boolean, context, is_provable, unconditionally

W = TypeVar("W", Bool, Int)


NO_WAY_ON = "the model has no way to go on from here"
"""Why a run is not followed if some input does get to where it is `Dead`."""
NOT_FOR_ALL = "it does something for each element that cannot be done for all at once"
"""Why the trial run of a loop's body ends before an effect, which could not be taken back."""


class Dead(Exception):
    """No input on this path runs the code that raised it, or all that do have crashed."""


@lru_cache(maxsize=4096)
def _facts(condition: Term) -> frozenset[Term]:
    return frozenset(t.conjuncts(condition))


@lru_cache(maxsize=8)
def _relative_terms(run: Run, context: Term, steps: int) -> dict[Term, Term]:
    """The conditions of a loop share most of their parts."""
    return {}


def is_inside(outer: Term) -> bool:
    """Whether the code now running runs only where `outer` holds. It may miss that."""
    own = current().context
    return own is outer or _facts(outer) <= _facts(own)


def relative(condition: Bool) -> Bool:
    """One that is equal wherever the code now running really runs. No solver is asked."""
    if condition.is_constant:
        return condition
    run = current()
    facts, known, done = _facts(run.context), run.known, _relative_terms(run, run.context, len(run.steps))

    def looked_up(term: Term) -> Term:
        return t.TRUE if term in facts else t.FALSE if t.not_(term) in facts else known.get(term, term)

    def visit(term: Term) -> Term:
        if term not in done:
            found = looked_up(term)
            if found is term and term.op in ("and", "or", "not"):
                found = looked_up(t.rebuild(term, tuple(map(visit, term.args))))
            done[term] = found
        return done[term]

    return Bool(visit(condition.term))


def is_sure(condition: Bool) -> bool:
    """It never forks, and may miss a condition that does hold."""
    condition = relative(condition)
    return bool(condition) if condition.is_constant else is_provable(condition)


def holds(condition: Bool) -> bool:
    """Forks, unless the condition is sure to hold. For what the types of C++ most often make certain."""
    return is_sure(condition) or bool(relative(condition))


def commit(outer: Bool = TRUE) -> None:
    """Forks on whether this code runs, beyond `outer`. For an effect that cannot be made to depend on a condition."""
    run, given = current(), _facts(outer.term)
    if run.skips_checks:
        raise Inconclusive(NOT_FOR_ALL)
    own = (fact for fact in t.conjuncts(context().term) if fact not in given and run.known.get(fact) is not t.TRUE)
    if not Bool(t.and_(*own)):
        raise Dead


def insist(condition: BoolLike, claim: str, latent: bool = False) -> None:
    """A precondition without which the model has nothing to go on with."""
    condition = relative(boolean(condition))
    require(condition, claim, latent=latent)
    if not condition.is_possible:
        raise Dead


def with_known_ranks(given: W) -> W:
    """Bounds each rank that it compares or adds, and forks on it. That keeps the formulas of a loop small."""
    given, pending, seen = given.specialised(), [given.term], set[Term]()
    while pending:
        if (term := pending.pop()).op == "apply" and term.param.role is Role.RANK:
            with unconditionally():
                ir_context().bound_rank(Int(term))
            Int(term).concrete()
        elif term not in seen and term.op in (
            "not",
            "and",
            "le",
            "eq",
            "add",
            "mul",
            "min",
            "max",
            "ite",
            "wrap",
            "swrap",
        ):
            seen.add(term)
            pending += term.args[1:] if term.op == "ite" else term.args
    return given.specialised()

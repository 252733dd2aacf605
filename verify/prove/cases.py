"""Takes apart again the branches that were merged into one formula, where each has arithmetic of its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.theories.smtlib import is_nonlinear

MAX_CASES = 64


def _arithmetic(term: Term) -> set[Term]:
    return set(filter(is_nonlinear, t.notable(term)))


def _first_atom(condition: Term) -> Term:
    while condition.op in ("not", "and", "or"):
        condition = condition.args[0]
    return condition


@lru_cache(maxsize=1024)
def _pivot(claim: Term) -> Term | None:
    """A part of the outermost condition that chooses between different products or quotients."""
    for term in reversed(list(t.subterms(claim))):
        if term.op == "ite" and _arithmetic(term.args[1]) != _arithmetic(term.args[2]):
            return _first_atom(term.args[0])
    return None


def cases(claim: Term, facts: Sequence[Term]) -> Iterator[tuple[Term, list[Term]]]:
    """`claim` follows from `facts` if it does in each of these, which is a claim with its facts."""
    if (pivot := _pivot(claim)) is None:
        yield claim, list(facts)
        return
    for value, holds in ((t.TRUE, pivot), (t.FALSE, t.not_(pivot))):
        in_case = t.substitution({pivot: value})
        own = t.and_(*map(in_case, facts), holds)
        if own is not t.FALSE:
            yield from cases(in_case(claim), t.conjuncts(own))

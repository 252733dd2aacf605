"""The ranks at which the formulas of a bounded proof are written out. With every axis they would fill pages."""

from __future__ import annotations

from typing import NamedTuple

from verify.base.needs import Need
from verify.base.unknowns import Unknown
from verify.explain.cases import Walked
from verify.smt.solvers.local_search import LocalSearch
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.paths import StepKind, feasible
from verify.smt.terms.symbols import Role

_BOUNDS = (1, 2, 3)
_ODD_TYPES = (Need.ENCODING, Need.EMPTY)


def lengths(path: Walked) -> list[Term]:
    """The ranks, and the lengths of the lists that a proof goes through entry by entry."""
    terms = list(t.subterms(*(step.condition for step in path.steps if step.kind is not StepKind.PREFERENCE)))
    compared = {arg for term in terms if term.op in ("le", "min") for arg in term.args}

    def is_length(term: Term) -> bool:
        role, key = term.param.role, term.param.key
        is_of_a_list = role is Role.CHOICE and key.kind == Unknown.OWN and key not in path.result.context.options
        return (is_of_a_list and term in compared) or (role is Role.RANK and key.kind != Unknown.RUNTIME_RANK)

    return [term for term in terms if term.op == "apply" and not term.args and is_length(term)]


class Sample(NamedTuple):
    is_odd: bool
    """Whether the path may need an odd input, such as an empty tensor or an encoding."""
    lengths: dict[Term, Term]

    @property
    def drawbacks(self) -> tuple[bool, int]:
        """An empty list shows nothing."""
        return self.is_odd, list(self.lengths.values()).count(t.ZERO)


def telling_sample(path: Walked) -> Sample | None:
    """Of a usual input, with each length as small as it can be, but not 0. None if no input is easily found."""
    facts, local = t.conjuncts(feasible(path.steps)), LocalSearch()
    unusual = (term for term in t.notable(*facts) if term.op == "apply" and term.param.role is Role.UNUSUAL)
    wishes = [t.not_(each) for each in unusual]
    model = local.model(t.and_(*wishes), facts) or local.model(t.and_(*(wishes := [])), facts)
    if model is None:
        return None
    listed, plain = lengths(path), path.result.avoids(_ODD_TYPES)
    not_empty = [t.lt(t.ZERO, length) for length in listed]
    for wish in (plain, *not_empty, *(t.le(length, t.const(bound)) for length in listed for bound in _BOUNDS)):
        if found := model if model.of(wish) else local.model(t.and_(wish, *wishes), facts):
            model, wishes = found, [*wishes, wish]
    return Sample(plain not in wishes, {length: t.const(model.of(length)) for length in listed})

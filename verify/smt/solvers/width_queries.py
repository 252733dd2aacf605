"""A query in bit-vectors, for a rule that only applies to narrow integers, such as `i1` or `i32`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.smt.solvers.query import Query
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Domain, Role
from verify.smt.theories.bitvectors import AbstractingWriter
from verify.smt.theories.bounded import flattened
from verify.smt.theories.quantifiers import instances

_WIDEST = t.const(128)


def value_widths(formula: Term) -> list[Term]:
    """Those that `formula` reads a value at, or reduces one to."""
    found = t.subterms(formula, into_binders=True)
    sized = (term for term in found if t.is_bits(term) or term.op in ("wrap", "swrap", "congruent"))
    return list(dict.fromkeys(term.args[0] for term in sized))


def are_narrow(widths: list[Term]) -> Term:
    return t.and_(*(t.le(width, _WIDEST) for width in widths))


def narrow_query(formula: Term, widths: list[Term]) -> Query:
    """If it is unsatisfiable, `formula` has no model in which `widths` are narrow."""
    capped = t.substitute(formula, {width: t.minimum(width, _WIDEST) for width in widths})
    ground = t.and_(capped, *instances([capped], (Domain.LANE,)))
    return Query("witness lanes; bit-vectors", "QF_BV", AbstractingWriter().assertion(flattened(ground).formula))


USUAL_WIDTHS = (*range(1, 65), 128)
USUAL_WIDTHS_IN_WORDS = "1 to 64, 128"


def open_widths(formula: Term) -> list[Term]:
    applied = (term for term in t.subterms(formula, into_binders=True) if term.op == "apply")
    return [term for term in applied if term.param.role is Role.WIDTH]


def are_usual(widths: Sequence[Term]) -> Term:
    return t.and_(
        *(t.or_(t.and_(t.le(t.const(1), each), t.le(each, t.const(64))), t.eq(each, _WIDEST)) for each in widths)
    )


def singled_out(formula: Term) -> Term:
    """That some width is a wide one which `formula` tells from every usual width, as `width == 129` does."""
    pairs = [term for term in t.subterms(formula, into_binders=True) if term.op in ("eq", "le", "lt")]
    cases = []
    for width in open_widths(formula):
        limits = {test: arg.param for test in pairs if width in test.args for arg in test.args if arg.op == "const"}
        near = {limit + step for limit in limits.values() for step in (-1, 0, 1) if limit >= 64}
        answers = {n: tuple(t.substitute(test, {width: t.const(n)}) for test in limits) for n in {*USUAL_WIDTHS, *near}}
        usual = {answers[n] for n in USUAL_WIDTHS}
        cases += [t.eq(width, t.const(n)) for n in sorted(near) if answers[n] not in usual]
    return t.or_(*cases)


def _settled_by(fact: Term) -> tuple[Term, Term]:
    """A term that `fact` gives a value, and that value."""
    if fact.op == "eq":
        for unknown, value in (fact.args, fact.args[::-1]):
            if unknown.op == "apply" and value.op == "const":
                return unknown, value
    return (fact.args[0], t.FALSE) if fact.op == "not" else (fact, t.TRUE)


def essence(formula: Term) -> Term:
    """What `formula` says of the bits of values, with the facts about types put in. It has at least the same models."""

    def has_bits(fact: Term) -> bool:
        return any(map(t.is_bits, t.notable(fact)))

    while True:
        values = dict(_settled_by(fact) for fact in t.conjuncts(formula) if not has_bits(fact))
        values = {term: value for term, value in values.items() if term.op != "const"}
        if not values:
            return formula
        formula = t.and_(*(t.substitute(fact, values) for fact in t.conjuncts(formula) if has_bits(fact)))


def at_usual_widths(formula: Term) -> Iterator[tuple[Term, Term]]:
    """Cases that cover the models of `formula` whose widths are all usual ones. Each comes with what it fixes."""
    first, *others = open_widths(formula)
    # Types that must be alike have a width each, so these are fixed together.
    tied = [first]
    equalities = [fact.args for fact in t.conjuncts(formula) if fact.op == "eq"]
    for width in tied:
        tied += [each for pair in equalities if width in pair for each in pair if each in others and each not in tied]
    rest = [each for each in others if each not in tied]
    for width in map(t.const, USUAL_WIDTHS):
        case = t.substitute(t.and_(formula, are_usual(rest)), dict.fromkeys(tied, width))
        yield t.substitute(case, {each: t.minimum(each, _WIDEST) for each in rest}), t.eq(first, width)

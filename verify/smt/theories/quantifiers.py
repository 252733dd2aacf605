"""Replaces reasoning about every axis, lane or bit by reasoning about a few witnesses.

A binder stays in the formula as an unknown. The facts added here are true of it, so `unsat` carries over.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import combinations, count, islice

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Domain, Key, Role, Symbol

_ROUNDS = 3
_MAX_INSTANCES = 4000
"""Nested binders would give millions, and no solver would get through them."""


def _domain(binder: Term) -> Domain:
    domain: Domain = binder.args[0].param[0]
    return domain


def _within(binder: Term, point: Term) -> Term:
    return t.and_(t.le(t.ZERO, point), t.lt(point, binder.args[1]))


def _body(binder: Term, point: Term) -> Term:
    return t.at(binder.args[0], binder.args[2], point)


class _Instantiation:
    def __init__(self, domains: Collection[Domain]) -> None:
        self._domains = domains
        self._seen: set[tuple[Term, bool]] = set()
        self._points: dict[Domain, dict[Term, None]] = defaultdict(dict)
        self._universals: list[Term] = []
        self._products: list[Term] = []
        self._instances: set[tuple[Term, Term]] = set()
        self._witnesses = 0
        self.facts: list[Term] = []

    def scan(self, term: Term, positive: bool) -> None:
        """Notes the binders in `term`, which may be relied on to be true if `positive` and else false."""
        if (term, positive) in self._seen:
            return
        self._seen.add((term, positive))
        if term.op in ("and", "or", "not"):
            for arg in term.args:
                self.scan(arg, positive != (term.op == "not"))
            return
        for arg in term.args[1:2] if term.op in t.BINDERS else term.args:
            self.scan(arg, True)
            if arg.is_bool:
                self.scan(arg, False)
        if term.op == "apply" and term.param.domain:
            self._points[term.param.domain][term.args[-1]] = None
        elif term.op in t.BINDERS and _domain(term) in self._domains:
            if term.op == "product":
                self._products.append(term)
            elif positive:
                self._universals.append(term)
            else:
                point = self._witness(term)
                self._add(t.or_(term, t.and_(_within(term, point), t.not_(_body(term, point)))))

    def _witness(self, binder: Term) -> Term:
        self._witnesses += 1
        domain = _domain(binder)
        point = t.apply(Symbol(Key(domain.value, argument=str(self._witnesses)), Role.INTERNAL, low=0))
        self._points[domain][point] = None
        return point

    def _add(self, fact: Term) -> None:
        self.facts.append(fact)
        self.scan(fact, True)

    def relate_products(self) -> None:
        products = list(self._products)
        for a in products:
            self._add(t.implies(t.le(a.args[1], t.ZERO), t.eq(a, t.ONE)))
            nonzero = t.forall(a.args[0], a.args[1], t.not_(t.eq(a.args[2], t.ZERO)))
            self._add(t.eq(nonzero, t.not_(t.eq(a, t.ZERO))))
        for a, b in combinations(products, 2):
            point = self._witness(a)
            differ = t.and_(_within(a, point), t.not_(t.eq(_body(a, point), _body(b, point))))
            self._add(t.or_(t.eq(a, b), t.not_(t.eq(a.args[1], b.args[1])), differ))

    def instantiate(self) -> None:
        for binder, point in list(islice(self._pending(), max(_MAX_INSTANCES - len(self._instances), 0))):
            self._instances.add((binder, point))
            self._add(t.or_(t.not_(binder), t.not_(_within(binder, point)), _body(binder, point)))

    def _pending(self) -> Iterator[tuple[Term, Term]]:
        for binder in self._universals:
            for point in self._points[_domain(binder)] or (t.ZERO,):
                if (binder, point) not in self._instances:
                    yield binder, point


def witnessed(formula: Term, point: Callable[[int, float], Term]) -> Term:
    """`formula` with an unknown for each lane that it says exists. It implies `formula`, and has a model if that has.

    `point` makes the unknown from a serial number and an upper bound.
    """
    serials = count()

    @cache
    def visit(term: Term, positive: bool) -> Term:
        if term.op in ("and", "or", "not"):
            return t.rebuild(term, tuple([visit(arg, positive != (term.op == "not")) for arg in term.args]))
        if term.op != "forall" or positive or _domain(term) is not Domain.LANE:
            return term
        at = point(next(serials), max(term.args[1].high - 1, 0))
        # This makes the witness a point at which the statements about every lane are instantiated.
        marker = (
            t.apply(Symbol(Key("witness"), Role.INTERNAL, True, domain=Domain.LANE), at) if at.op != "const" else t.TRUE
        )
        return t.or_(t.not_(marker), t.not_(_within(term, at)), visit(_body(term, at), False))

    return visit(formula, True)


def instances(formulas: Sequence[Term], domains: Collection[Domain]) -> list[Term]:
    """A witness for each binder that may fail in `formulas`, and each that may hold applied to them all."""
    if not any(term.op in t.BINDERS and _domain(term) in domains for term in t.notable(*formulas)):
        return []
    state = _Instantiation(domains)
    for formula in formulas:
        state.scan(formula, True)
    state.relate_products()
    # Instances about bits name ever more positions, so one round must do for them.
    for _ in range(1 if Domain.BIT in domains else _ROUNDS):
        state.instantiate()
    return state.facts

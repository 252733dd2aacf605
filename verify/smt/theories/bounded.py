"""Restricts a formula to small ranks, sizes and widths, where it can be decided exactly."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from functools import cache
from itertools import combinations

from attrs import frozen

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.models import Model
from verify.smt.terms.symbols import Key, Role, Symbol
from verify.smt.theories.smtlib import is_nonlinear

_MAX_CASES = 32
_rewritten: dict[object, dict[Term, Term]] = defaultdict(dict)
"""By the rewriting and its parameters. The formulas of one rule share most of their subterms."""


def is_definition(fact: Term) -> bool:
    return fact.op == "eq" and fact.args[0].op == "apply" and fact.args[0].param.role is Role.DEFINED


def without_names(formula: Term) -> Term:
    """Puts each defined term in the place of its name. A definition comes before any other use of the name."""
    if not any(term.op == "apply" and term.param.role is Role.DEFINED for term in t.notable(formula)):
        return formula
    values: dict[Term, Term] = {}
    for fact in filter(is_definition, t.subterms(formula)):
        if fact.args[0] not in values:
            values[fact.args[0]] = t.substitute(fact.args[1], values)
    return t.substitute(formula, values) if values else formula


def narrowed(formula: Term, limits: Mapping[Role, tuple[int, int]]) -> Term:
    """`formula`, for the unknowns that lie within the limits of their role."""

    def step(term: Term) -> Term:
        if term.op != "apply" or term.param.role not in limits:
            return term
        symbol: Symbol = term.param
        low, high = max(symbol.low, limits[symbol.role][0]), min(symbol.high, limits[symbol.role][1])
        if symbol.is_bool:
            return term if low < high else t.truth(low)
        return t.apply(symbol._replace(low=low, high=high), *term.args) if low < high else term

    return t.transform(formula, step, _rewritten[narrowed, *limits.items()])


def unrolled(formula: Term) -> Term:
    """`formula` without binders, for the models in which each ranges over few points."""
    if not any(term.op in t.BINDERS for term in t.notable(formula)):
        return formula
    limit = t.const(t.EXPANSION_LIMIT)
    limits = []

    def step(term: Term) -> Term:
        if term.op not in t.BINDERS:
            return term
        variable, count, body = term.args
        limits.append(t.le(count, limit))
        return t.rebuild(term, (variable, t.minimum(count, limit), body))

    return t.and_(t.transform(formula, step), *limits)


@frozen
class Flattened:
    """A formula in which a variable stands for each application of a function."""

    formula: Term
    applications: Mapping[Term, tuple[Symbol, tuple[Term, ...]]]
    """What each variable stands for. Arguments come before their users."""

    def model(self, values: Mapping[Term, Term]) -> Model:
        table = {}
        for variable, (symbol, args) in self.applications.items():
            if variable in values and symbol.role < Role.INTERNAL:
                points = [t.substitute(arg, values) for arg in args]
                if all(point.op == "const" for point in points):
                    table[symbol.key, tuple(point.param for point in points)] = int(values[variable].param)
        return Model(table)


def flattened(formula: Term, kept: Collection[str] = ()) -> Flattened:
    """Ackermann's reduction. Binders, and float operators not in `kept`, become unknowns, which only adds models."""
    applications: dict[Term, tuple[Symbol, tuple[Term, ...]]] = {}
    variables: dict[Term, Term] = {}
    facts = []

    def step(term: Term) -> Term:
        if term.op not in ("apply", "float", "bit_length", *t.BINDERS) or (term.op == "float" and term.param in kept):
            return term
        if term not in variables:
            name = f"{term.op}.{term.param}" if term.op == "float" else f"{term.op}#{len(variables)}"
            symbol = term.param if term.op == "apply" else Symbol(Key(name), Role.INTERNAL, term.is_bool)
            args = () if term.op in t.BINDERS else term.args
            role = Role.NUMBER if symbol.role is Role.BITS else symbol.role
            key = Key("variable", str(symbol.key), str(len(variables)))
            variable = t.apply(Symbol(key, role, term.is_bool, term.low, term.high))
            if symbol.role is Role.BITS:
                facts.append(t.eq(variable, t.swrap(args[0], variable)))
            variables[term] = variable
            applications[variable] = (symbol, args)
        return variables[term]

    done: dict[Term, Term] = {}
    for term in t.subterms(formula):
        opaque = term.op in t.BINDERS
        done[term] = step(term if opaque else t.rebuild(term, tuple([done[arg] for arg in term.args])))
    by_symbol = defaultdict(list)
    for variable, (symbol, args) in applications.items():
        by_symbol[symbol, len(args)].append((variable, args))
    for group in by_symbol.values():
        for (a, a_args), (b, b_args) in combinations(group, 2):
            facts.append(t.implies(t.and_(*map(t.eq, a_args, b_args)), t.eq(a, b)))
    return Flattened(t.and_(done[formula], *facts), applications)


@cache
def _cases(term: Term) -> tuple[int, ...] | None:
    """Every value that `term` can have, if they are few."""
    if term.op == "ite":
        a, b = _cases(term.args[1]), _cases(term.args[2])
        if a and b and len(both := {*a, *b}) <= _MAX_CASES:
            return tuple(sorted(both))
    return tuple(range(int(term.low), int(term.high) + 1)) if term.high - term.low < _MAX_CASES else None


def split_on(term: Term, position: int, cases: tuple[int, ...], then: Callable[[Term], Term] = lambda arm: arm) -> Term:
    """`term` as one case for each value of an argument, which must be among `cases`."""
    arms = [then(t.rebuild(term, (*term.args[:position], t.const(c), *term.args[position + 1 :]))) for c in cases]
    result = arms[-1]
    for case, arm in zip(cases[-2::-1], arms[-2::-1], strict=True):
        result = t.ite(t.eq(term.args[position], t.const(case)), arm, result)
    return result


def linearised(formula: Term) -> Term:
    """Splits each product and quotient on the operands that have few values."""

    def split(term: Term) -> Term:
        if term.op in ("mul", "div", "mod"):
            for position in (1, 0):
                operand = term.args[position]
                # A size that may be the dynamic marker has few values, but needs 64 bits.
                needed = is_nonlinear(term) and (position == 1 or term.op == "mul")
                if operand.op != "const" and (needed or operand.low < -_MAX_CASES) and (cases := _cases(operand)):
                    return split_on(term, position, cases, split)
        return term

    return t.transform(formula, split, _rewritten[linearised])


def _is_width(term: Term) -> bool:
    return term.op == "apply" and term.param.role is Role.WIDTH


def with_widths(formula: Term, widths: tuple[int, ...]) -> Term:
    """`formula` for the models whose widths are among `widths`, with each modulus a constant."""

    def step(term: Term) -> Term:
        if _is_width(term):
            chosen = t.const(widths[-1])
            for width in map(t.const, widths[:-1]):
                chosen = t.ite(t.eq(term, width), width, chosen)
            return chosen
        if term.op in ("wrap", "swrap", "congruent", "pow2") and (cases := _cases(term.args[0])):
            return split_on(term, 0, cases)
        return term

    unknowns = filter(_is_width, t.everywhere(formula))
    listed = (t.or_(*(t.eq(term, t.const(width)) for width in widths)) for term in unknowns)
    return t.and_(t.transform(formula, step, _rewritten[with_widths, widths]), *listed)

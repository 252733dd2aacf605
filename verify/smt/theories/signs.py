"""Puts in arithmetic terms what a program says of signs and truth values, for a solver of integers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.values import Bool, Int
from verify.smt.theories.smtlib import is_nonlinear

_ON_SIGNS: dict[str, Callable[..., Term]] = {
    "bit_and": t.and_,
    "bit_or": t.or_,
    "bit_xor": lambda a, b: t.not_(t.eq(a, b)),
}
_MAX_PRODUCTS = 8


def _is_negative(term: Term) -> Term:
    if term.op in _ON_SIGNS:
        return _ON_SIGNS[term.op](*map(_is_negative, term.args))
    return t.lt(term, t.ZERO)


def _step(term: Term) -> Term:
    if term.op == "le" and term.args[0] is t.ZERO:
        return t.not_(_is_negative(term.args[1]))
    if term.op == "le" and term.args[1] is t.MINUS_ONE:
        return _is_negative(term.args[0])
    if term.op not in _ON_SIGNS:
        return term
    if all(arg.low >= -1 and arg.high <= 0 for arg in term.args):
        return t.ite(_is_negative(term), t.MINUS_ONE, t.ZERO)
    other, mask = sorted(term.args, key=lambda arg: arg.op == "const")
    if term.op == "bit_xor" and mask is t.MINUS_ONE:
        return t.sub(t.MINUS_ONE, other)
    if term.op == "bit_and" and mask.op == "const" and mask.param >= 0 and not mask.param & (mask.param + 1):
        return t.wrap(t.const(mask.param.bit_length()), other)
    return term


def without_plain_bitwise(formula: Term) -> Term:
    """An equal formula, with no bitwise operator that is only a test of signs, a complement or a low mask."""
    return t.transform(formula, _step)


def same_magnitudes(a: Int, b: Int, c: Int, d: Int) -> Iterator[Bool]:
    for x, y in ((c, d), (d, c)):
        yield ((abs(a) == abs(x)) & (abs(b) == abs(y))).implies(abs(a * b) == abs(c * d))


def magnitude_lemmas(formula: Term) -> list[Term]:
    """They relate a quotient that is multiplied back to the product that defines it."""
    nonlinear = [term for term in t.notable(formula) if is_nonlinear(term)]
    products = [term.args for term in nonlinear if term.op == "mul"][:_MAX_PRODUCTS]
    divisions = list(dict.fromkeys((term.args[1], t.div(*term.args)) for term in nonlinear if term.op != "mul"))
    pairs = combinations([*products, *divisions[:_MAX_PRODUCTS]], 2) if products and divisions else ()
    return [lemma.term for one, other in pairs for lemma in same_magnitudes(*map(Int, (*one, *other)))]

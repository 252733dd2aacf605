"""Lemmas about products and quotients of machine integers. Each is true for all arguments."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations, product

from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import Bool, Int, integer, ite
from verify.smt.terms.words import Word
from verify.smt.theories.smtlib import is_nonlinear

_MAX_DIVISIONS = 10


def is_about_words(term: Term) -> bool:
    """An offset or a tile may hold a machine integer too, but is reasoned about as a size."""
    roles = {each.param.role for each in t.notable(term) if each.op == "apply"}
    return Role.BITS in roles and roles.isdisjoint((Role.NUMBER, Role.DEFINED))


def _is_product(term: Term) -> bool:
    return term.op == "mul" and is_nonlinear(term)


def bounded_quotient(a: Int, b: Int) -> Iterator[Bool]:
    quotient, rest = a // b, a % b
    yield ((a >= 0) & (b > 1)).implies((quotient >= 0) & (2 * quotient <= a) & rest.indexes(b))
    yield (b == 1).implies((quotient == a) & (rest == 0))
    yield a.indexes(b).implies((quotient == 0) & (rest == a))


def successive_dividends(a: Int, b: Int, c: Int, d: Int) -> Iterator[Bool]:
    same_divisor = (b == d) & (b > 0)
    yield (same_divisor & (a == c + 1)).implies(a // b == c // d + ite(a % b == 0, integer(1), integer(0)))


def cancelled_magnitudes(a: Int, b: Int, x: Int, y: Int) -> Iterator[Bool]:
    for kept, cancelled in ((x, y), (y, x)):
        yield ((a == abs(x * y)) & (b == abs(cancelled)) & (b > 0)).implies((a // b == abs(kept)) & (a % b == 0))


def regrouped(reduced: Int, z: Int) -> Iterator[Bool]:
    """`reduced` is the low bits of a product, and is multiplied by `z`."""
    width, inner = reduced.term.args
    x, y = (Int(t.CONSTRUCTORS[reduced.term.op](width, factor)) for factor in inner.args)
    yield (reduced == x * y).implies(reduced * z == x * (y * z))


def unwrapped(reduced: Int) -> Iterator[Bool]:
    """A solver could derive this from the modulus, but only slowly."""
    word = Word(*map(Int, reduced.term.args))
    fits = word.fits_signed if reduced.term.op == "swrap" else word.fits_unsigned
    yield fits(word.raw).implies(reduced == word.raw)


def _among(on_words: Sequence[Term]) -> Iterator[Bool]:
    products = [term.args for term in on_words if term.op == "mul"]
    divisions = list(dict.fromkeys(term.args for term in on_words if term.op != "mul"))
    for division in divisions:
        yield from bounded_quotient(*map(Int, division))
    if len(divisions) <= _MAX_DIVISIONS:
        for one, other in permutations(divisions, 2):
            yield from successive_dividends(*map(Int, (*one, *other)))
        for division, factors in product(divisions, products):
            yield from cancelled_magnitudes(*map(Int, (*division, *factors)))
        for term in t.notable(*on_words) if divisions else ():
            if term.op in ("wrap", "swrap"):
                yield from unwrapped(Int(term))
    for left, right in products:
        if left.op in ("wrap", "swrap") and _is_product(left.args[1]):
            yield from regrouped(Int(left), Int(right))
        elif _is_product(left):
            x, y = map(Int, left.args)
            yield Int(left) * Int(right) == x * (y * Int(right))


def word_lemmas(formulas: Sequence[Term]) -> list[Term]:
    nonlinear = filter(is_nonlinear, t.notable(*formulas))
    return [lemma.term for lemma in _among(list(filter(is_about_words, nonlinear)))]

"""When one element refines another."""

from __future__ import annotations

from verify.ir.elements import Element
from verify.semantics.tensors import Lane
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.floats import Float
from verify.smt.terms.pairs import paired
from verify.smt.terms.values import TRUE, Bool, Int, ite
from verify.smt.terms.words import Word

_MAX_CAUSES = 32


def same_value(a: Word, b: Word, element: Element, exactly: bool = False) -> Bool:
    """NaNs are equal, unless `exactly`."""
    if a.raw.term is b.raw.term:
        return TRUE
    return a.equals(b) if exactly else element.holds_alike(a, b)


def refines(old: Lane, new: Lane, element: Element, exactly: bool) -> Bool:
    return old.poison | (~new.poison & same_value(old.bits, new.bits, element, exactly))


class Causes:
    """Writes the same causes of poison as the same term, whichever way they came together."""

    def __init__(self) -> None:
        self._places: dict[Term, int] = {}

    def in_order(self, poison: Bool) -> Bool:
        """`poison` is a disjunction."""
        causes, pending = set[Term](), list(poison.term.args)
        for visited, term in enumerate(pending):
            if visited > _MAX_CAUSES:
                return poison
            if term.op == "or":
                pending += term.args
            else:
                self._places.setdefault(term, len(self._places))
                causes.add(term)
        return Bool(t.or_(*sorted(causes, key=self._places.__getitem__)))


def one_nan(bits: Word, element: Element) -> Int:
    """A number for `bits`, which is the same for all NaNs."""
    if element.family.is_constant and element.is_complex_float:
        real, imaginary = (part.like(one_nan(part, element.part)) for part in element.parts_of(bits))
        return paired(real, imaginary).signed
    if not (is_float := element.has_float_arithmetic).is_possible:
        return bits.signed
    number = Float(element.float_format, bits)
    return ite(is_float & number.is_nan, number.plain_nan.raw, bits.signed)

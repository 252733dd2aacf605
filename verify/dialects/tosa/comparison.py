"""Comparisons and `tosa.select`."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from typing import ClassVar

from verify.base.releases import release_in, since
from verify.definition.broadcasting import are_equal_or_unit, highest_rank
from verify.definition.draft import Draft
from verify.definition.traits import expect_one_element_type
from verify.dialects.tosa.base import unchecked_element
from verify.dialects.tosa.elementwise import Elementwise, number
from verify.semantics.execution import Takes
from verify.semantics.tensors import Lane
from verify.smt.terms.values import Bool, Int, all_of, ite, only_if
from verify.smt.terms.words import Word


class Comparison(Elementwise):
    """Compares two numbers. It is false if either is a NaN."""

    test: ClassVar[Callable[[Int, int], Bool]]

    def compute(self, *operands: Word) -> Lane:
        element, test = self.input1.type.element, type(self).test
        a, b = map(self.as_float, operands)
        of_floats = ~a.is_nan & ~b.is_nan & test(a.compared_to(b), 0)
        of_integers = test(number(a.bits, element) - number(b.bits, element), 0)
        return Lane(Word.of_bool(ite(element.is_float, of_floats, of_integers)))


class EqualOp(Comparison):
    """`input1 == input2`."""

    name, test = "tosa.equal", operator.eq

    def verify(self) -> None:
        a, b, result = self.types
        # It also infers its type, which it can if each pair of dims is equal or has a 1.
        infers = a.has_rank & b.has_rank & are_equal_or_unit(a.dims, b.dims)
        holds = ~infers | result.is_unranked_tensor | (result.dims.length == highest_rank([a, b]))
        self.expect(holds, "needs a result of the rank that it infers", lambda: result)


class GreaterOp(Comparison):
    """`input1 > input2`."""

    name, test = "tosa.greater", operator.gt


class GreaterEqualOp(Comparison):
    """`input1 >= input2`."""

    name, test = "tosa.greater_equal", operator.ge


class SelectOp(Elementwise):
    """Picks one of two elements at each position. All three operands broadcast."""

    name = "tosa.select"
    takes = Takes.ELEMENTS

    renamed: ClassVar[Mapping[str, str]] = {"input1": "pred", "input2": "on_true", "input3": "on_false"}

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        for name in ("on_true", "on_false"):
            unchecked_element(draft, name)

    def verify(self) -> None:
        with only_if(release_in(since(21))):
            expect_one_element_type(self, self.types[1:])

    def has_meaning(self) -> Bool:
        return all_of(value.type.element.equals(self.type.element) for value in (self.on_true, self.on_false))

    def combine(self, *lanes: Lane) -> Lane:
        pred, on_true, on_false = lanes
        chosen = ite(pred.bits.equals(0), on_false, on_true)
        return Lane(Word(self.type.element.width, chosen.bits.raw), pred.poison | chosen.poison)

"""Comparisons and `tosa.select`."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import ClassVar, Self

from verify.base.releases import release_in, up_to
from verify.dialects.tosa.base import low_rank_value, result_type, unchecked_element
from verify.dialects.tosa.broadcasting import are_equal_or_unit, highest_rank
from verify.dialects.tosa.elementwise import Binary, Elementwise, OfBooleans, number
from verify.ir.elements import Element
from verify.ir.operation import Field, Takes, operand
from verify.ir.types import I1, Type
from verify.ir.values import Value
from verify.semantics.tensors import Lane
from verify.smt.terms.values import Bool, Int, all_of, ite
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


class Comparison(OfBooleans, Binary):
    test: ClassVar[Callable[[Int, int], Bool]]

    @classmethod
    def input_hint(cls, result: Type) -> Element | None:
        return None

    def verify_elements(self) -> None:
        self.expect_one_element_type(self.types[:2])

    def compute(self, *operands: Word) -> Lane:
        element, test = self.input1.type.element, type(self).test
        a, b = map(self.as_float, operands)
        of_floats = ~a.is_nan & ~b.is_nan & test(a.compared_to(b), 0)
        of_integers = test(number(a.bits, element) - number(b.bits, element), 0)
        return Lane(Word.of_bool(ite(element.is_float, of_floats, of_integers)))


class EqualOp(Comparison):
    name, test = "tosa.equal", operator.eq

    def verify_shapes(self) -> None:
        super().verify_shapes()
        a, b, result = self.types
        # It also infers its type, which it can if each pair of dims is equal or has a 1.
        infers = a.has_rank & b.has_rank & are_equal_or_unit(a.dims, b.dims)
        holds = ~infers | result.is_unranked_tensor | (result.dims.length == highest_rank([a, b]))
        self.expect(holds, "needs a result of the rank that it infers", lambda: result)


class GreaterOp(Comparison):
    name, test = "tosa.greater", operator.gt


class GreaterEqualOp(Comparison):
    name, test = "tosa.greater_equal", operator.ge


class SelectOp(Elementwise):
    name = "tosa.select"
    takes = Takes.ELEMENTS
    pred: Field[Value] = operand()
    on_true: Field[Value] = operand()
    on_false: Field[Value] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = result_type(fresh)
        arms = {
            name: low_rank_value(fresh, name, unchecked_element(fresh, name, type_)) for name in ("on_true", "on_false")
        }
        return cls([type_], pred=low_rank_value(fresh, "pred", I1.element), **arms)

    @classmethod
    def build(cls, type_: Type, pred: Value, on_true: Value, on_false: Value) -> Self:
        return cls([type_], pred=pred, on_true=on_true, on_false=on_false)

    def verify_elements(self) -> None:
        self.expect(self.pred.type.element.equals(I1.element), "needs a predicate of i1", lambda: self.pred.type)
        self.expect_one_element_type(self.types[1:], unless=release_in(up_to(20)))

    def has_meaning(self) -> Bool:
        return all_of(value.type.element.equals(self.type.element) for value in (self.on_true, self.on_false))

    def combine(self, *lanes: Lane) -> Lane:
        pred, on_true, on_false = lanes
        chosen = ite(pred.bits.equals(0), on_false, on_true)
        return Lane(Word(self.type.element.width, chosen.bits.raw), pred.poison | chosen.poison)

"""Binary arithmetic."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, ClassVar

from verify.asm.literals import joined
from verify.asm.printer import Printer, types_of
from verify.base.faults import require
from verify.base.int64 import when
from verify.base.releases import MAIN, release_in, since
from verify.definition.broadcasting import admits_broadcast, broadcast_dims
from verify.definition.draft import Draft
from verify.definition.traits import expect_one_rank
from verify.dialects.arith.division import is_undefined_division
from verify.dialects.tosa.base import has_width, is_signless
from verify.dialects.tosa.elementwise import Elementwise, number
from verify.dialects.tosa.parameters import Shift, is_literal, is_nonzero
from verify.ir.ssa import Value
from verify.ir.types import integer_type
from verify.semantics.tensors import Lane
from verify.smt.terms.quotients import Quotient
from verify.smt.terms.values import Bool, all_of, any_of, ite, only_if, pow2
from verify.smt.terms.words import Word


class Wrapping(Elementwise):
    """Arithmetic that wraps on integers, and is that of IEEE 754 on floats."""

    gives_any_nan = True
    apply: ClassVar[Callable[[Any, Any], Any]]

    def compute(self, *operands: Word) -> Lane:
        apply = type(self).apply
        return Lane(ite(self.type.element.is_float, apply(*map(self.as_float, operands)).bits, apply(*operands)))


class AddOp(Wrapping):
    """The sum."""

    name, apply = "tosa.add", operator.add


class SubOp(Wrapping):
    """The difference."""

    name, apply = "tosa.sub", operator.sub


class MulOp(Elementwise):
    """Release 19 has the shift as an attribute, which a constant operand stands for."""

    name = "tosa.mul"
    gives_any_nan = True
    same_element = ("input1", "input2")
    shift = Shift("shift")

    @property
    def inputs(self) -> list[Value]:
        return [self.input1, self.input2]

    def verify(self) -> None:
        self._verify_elements()
        with only_if(~release_in(19)):
            expect_one_rank(self, self.types)
            self._verify_shapes()

    def _verify_elements(self) -> None:
        own, result, shift = self.input1.type.element, self.type.element, self.shift.type
        of_integers = own.is_integer_or_index & result.is_integer_or_index
        is_cast = result.is_integer_or_index & ~release_in(since(21))
        require(is_cast.implies(of_integers), "cast<IntegerType> needs an IntegerType")
        widens = of_integers & (own.width <= result.width)
        self.expect(own.equals(result) | widens, "needs a result of its operands' element type, or a wider integer")
        is_attribute = is_literal(self.shift) & is_signless(shift.element, 8)
        self.expect(release_in(19).implies(is_attribute), "needs a shift of one i8", lambda: shift)
        self.expect(
            ~(release_in((21, 22)) & ~of_integers & is_nonzero(self.shift)), "needs a shift of 0 but for integers"
        )

    def _verify_shapes(self) -> None:
        *inputs, result = self.types
        with only_if(release_in(20)):
            # It compares the first two operands that have a rank, and so may take the shift for one.
            require(any_of(type_.has_rank for type_ in inputs), "a list index must be below the size")
            as_shift = all_of(~type_.has_rank | (type_.dims.length == 1) for type_ in inputs)
            self.expect(as_shift | all_of(type_.has_rank for type_ in inputs), "needs one rank")
        self.expect(release_in(20) | broadcast_dims(inputs)[0], "needs operands that broadcast", lambda: joined(inputs))
        unchecked = release_in((20, 21, 22)) | (release_in(MAIN) & ~all_of(type_.has_rank for type_ in inputs))
        fits = unchecked | admits_broadcast(result, inputs)
        self.expect(fits, "needs a result of the broadcast shape", lambda: result)

    def print(self, printer: Printer) -> str:
        if release_in(19) & ~(is_literal(self.shift) & is_signless(self.shift.type.element, 8)):
            return f"{self.name} {printer.names(self.operands)} : ({types_of(self.operands)}) -> {self.type}"
        return super().print(printer)

    def compute(self, *operands: Word) -> Lane:
        a, b, shift = operands
        own, result = self.input1.type.element, self.type.element
        product, amount = number(a, own) * number(b, own), shift.signed
        scale = pow2(amount.max(1).min(63) - 1)
        rounded = Word(result.width, ite(amount == 0, product, (product + scale) // (2 * scale)))
        bits = ite(result.is_float, (self.as_float(a) * self.as_float(b)).bits, rounded)
        return Lane(bits, (amount != 0) & ~(has_width(result, 32) & amount.indexes(64)))


class Division(Elementwise):
    """The signed quotient, rounded toward zero."""

    hazard = "a divisor is zero or poison, or the quotient may overflow"

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.type("result", integer_type(when(draft.fresh.flag("is_wide"), 64, 32)).element)

    def is_undefined(self, *lanes: Lane) -> Bool:
        return is_undefined_division(*lanes, signed=True)

    def compute(self, *operands: Word) -> Lane:
        a, b = operands
        # Undefined anyway. Saying so in the lane too spares a proof the statement about every lane.
        return Lane(a.like(Quotient(a.signed, b.signed).toward_zero()), b.equals(0))


class IntDivOp(Division):
    """Integer division, under its present name."""

    name = "tosa.intdiv"


class OldIntDivOp(Division):
    """Integer division, under the name that it had at first."""

    name = "tosa.int_div"

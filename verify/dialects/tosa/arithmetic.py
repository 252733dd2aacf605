"""Binary arithmetic."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, ClassVar, Self

from verify.asm.printer import Printer, joined
from verify.base.context import ir_context
from verify.base.faults import require
from verify.base.int64 import when
from verify.base.releases import MAIN, release_in, since, up_to
from verify.dialects.arith.division import is_undefined_division
from verify.dialects.tosa.base import has_width, is_signless
from verify.dialects.tosa.broadcasting import admits_broadcast, broadcast_dims
from verify.dialects.tosa.elementwise import Binary, number
from verify.dialects.tosa.parameters import is_literal, is_nonzero, is_single, literal, single_value
from verify.ir.elements import Element
from verify.ir.operation import Field, operand
from verify.ir.reading import Reading
from verify.ir.types import Type, integer_type
from verify.ir.values import Value
from verify.semantics.tensors import Lane
from verify.smt.terms.quotients import Quotient
from verify.smt.terms.values import Bool, all_of, any_of, ite, only_if, pow2
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


class Wrapping(Binary):
    gives_any_nan = True
    apply: ClassVar[Callable[[Any, Any], Any]]

    def compute(self, *operands: Word) -> Lane:
        apply = type(self).apply
        return Lane(ite(self.type.element.is_float, apply(*map(self.as_float, operands)).bits, apply(*operands)))


class AddOp(Wrapping):
    name, apply = "tosa.add", operator.add


class SubOp(Wrapping):
    name, apply = "tosa.sub", operator.sub


class MulOp(Binary):
    """Release 19 has the shift as an attribute, which a constant operand stands for."""

    name = "tosa.mul"
    gives_any_nan = True
    shift: Field[Value] = operand()

    @classmethod
    def input_hint(cls, result: Type) -> Element | None:
        return None

    @classmethod
    def unknown_fields(cls, fresh: Fresh) -> dict[str, Any]:
        ir_context().bounds["shifts"] = "not omitted"
        return {"shift": single_value(fresh, "shift", integer_type(8).element)}

    @classmethod
    def build(cls, type_: Type, input1: Value, input2: Value, shift: Value) -> Self:  # type: ignore[override]
        return super().build(type_, input1, input2, shift=shift)

    @property
    def inputs(self) -> list[Value]:
        return [self.input1, self.input2]

    def verify_elements(self) -> None:
        own, result, shift = self.input1.type.element, self.type.element, self.shift.type
        self.expect_one_element_type(self.types[:2])
        of_integers = own.is_integer_or_index & result.is_integer_or_index
        is_cast = result.is_integer_or_index & ~release_in(since(21))
        require(is_cast.implies(of_integers), "cast<IntegerType> needs an IntegerType")
        widens = of_integers & (own.width <= result.width)
        self.expect(own.equals(result) | widens, "needs a result of its operands' element type, or a wider integer")
        legal = ite(
            release_in(19),
            is_literal(self.shift),
            is_single(shift)
            | (release_in(20) & (shift.dims.length == 1))
            | (release_in(since(22)) & shift.is_unranked_tensor),
        )
        self.expect(legal & is_signless(shift.element, 8), "needs a shift of one i8", lambda: shift)
        self.expect(
            ~(release_in((21, 22)) & ~of_integers & is_nonzero(self.shift)), "needs a shift of 0 but for integers"
        )

    def verify_shapes(self) -> None:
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

    @classmethod
    def read(cls, op: Reading) -> Self:
        if len(op.operands) == 2:
            op.operands = [*op.operands, literal(integer_type(8), op.number("shift") if op.has("shift") else 0)]
        return super().read(op)

    def compute(self, *operands: Word) -> Lane:
        a, b, shift = operands
        own, result = self.input1.type.element, self.type.element
        product, amount = number(a, own) * number(b, own), shift.signed
        scale = pow2(amount.max(1).min(63) - 1)
        rounded = Word(result.width, ite(amount == 0, product, (product + scale) // (2 * scale)))
        bits = ite(result.is_float, (self.as_float(a) * self.as_float(b)).bits, rounded)
        return Lane(bits, (amount != 0) & ~(has_width(result, 32) & amount.indexes(64)))

    def print(self, printer: Printer) -> str:
        if release_in(19) & is_literal(self.shift) & is_signless(self.shift.type.element, 8):
            return self.text(printer, self.inputs, {"shift": f"{self.shift.attribute.first.signed} : i8"})
        return super().print(printer)


class Division(Binary):
    hazard = "a divisor is zero or poison, or the quotient may overflow"

    @classmethod
    def element_hint(cls, fresh: Fresh) -> Element | None:
        return integer_type(when(fresh.flag("is_wide"), 64, 32)).element

    @staticmethod
    def admits(element: Element) -> Bool:
        return is_signless(element, 32) | (release_in(since(22)) & is_signless(element, 64))

    def is_undefined(self, *lanes: Lane) -> Bool:
        return is_undefined_division(*lanes, signed=True)

    def compute(self, *operands: Word) -> Lane:
        a, b = operands
        # Undefined anyway. Saying so in the lane too spares a proof the statement about every lane.
        return Lane(a.like(Quotient(a.signed, b.signed).toward_zero()), b.equals(0))


class IntDivOp(Division):
    name, releases = "tosa.intdiv", since(21)


class OldIntDivOp(Division):
    name, releases = "tosa.int_div", up_to(20)

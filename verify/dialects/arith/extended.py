"""Integer ops with a second result: a carry, a borrow or a high half."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from verify.asm.printer import Printer
from verify.definition.draft import Draft
from verify.dialects.arith.elementwise import Elementwise
from verify.ir.types import I1, Type
from verify.semantics.tensors import Lane
from verify.smt.terms.values import pow2
from verify.smt.terms.words import Word


class WithCarry(Elementwise):
    """Its second result is a bit for each element of the first."""

    builder_takes_types = False

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.result_types = [draft.result, draft.fresh.type("carry", I1.element, draft.result.container)]

    @classmethod
    def inferred_types(cls, fields: Mapping[str, Any]) -> list[Type]:
        return [fields["lhs"].type, fields["lhs"].type.with_element_type(I1)]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.names(self.operands)} : {self.results[0].type}, {self.results[1].type}"


class SubUIExtendedOp(WithCarry):
    """The wrapped difference, and whether it borrowed."""

    name = "arith.subui_extended"

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        a, b = lanes
        poison = a.poison | b.poison
        return [Lane(a.bits - b.bits, poison), Lane(Word.of_bool(a.bits.unsigned < b.bits.unsigned), poison)]


class AddUIExtendedOp(WithCarry):
    """The wrapped sum, and whether it carried."""

    name = "arith.addui_extended"

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        a, b = lanes
        carry, poison = ~a.bits.fits_unsigned(a.bits.unsigned + b.bits.unsigned), a.poison | b.poison
        return [Lane(a.bits + b.bits, poison), Lane(Word.of_bool(carry), poison)]


class WithHighHalf(Elementwise):
    """Its results are the two halves of the exact product."""

    signed: ClassVar[bool]

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        (a, b), poison = (lane.bits for lane in lanes), lanes[0].poison | lanes[1].poison
        whole = a.signed * b.signed if self.signed else a.unsigned * b.unsigned
        return [Lane(a * b, poison), Lane(a.like(whole // pow2(a.width)), poison)]


class MulSIExtendedOp(WithHighHalf):
    """The low and the high half of the signed product."""

    name, signed = "arith.mulsi_extended", True


class MulUIExtendedOp(WithHighHalf):
    """The low and the high half of the unsigned product."""

    name, signed = "arith.mului_extended", False

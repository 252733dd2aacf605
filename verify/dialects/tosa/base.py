"""What the tosa ops share: their printed form, and the constant that their folds become."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from verify.asm.literals import joined
from verify.asm.printer import Printer, types_of
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.releases import MAIN, release_in
from verify.definition.draft import Draft
from verify.definition.fields import Parts
from verify.definition.traits import expect_one_element_type
from verify.dialects.core import CoreOp
from verify.ir.attributes import Attribute
from verify.ir.elements import Element, Family
from verify.ir.ssa import Operation, Part, Value
from verify.ir.types import Type, integer_type
from verify.model.rewriter import create
from verify.semantics.execution import Execution, Takes
from verify.semantics.tensors import Lane, Shape, Tensor, unknown_shape
from verify.smt.terms.dag import EXPANSION_LIMIT
from verify.smt.terms.values import FALSE, TRUE, Bool, IntLike, all_of, is_provable, ite, only_if
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh, Input


def unchecked_element(draft: Draft, name: str) -> None:
    """Gives an operand any element type, where only early releases admit another than the result's."""
    fresh, usual = draft.fresh, draft.result.element
    draft.type(name, ite(fresh.flag(f"{name}.has_own_element_type"), Element.unknown(fresh.prefix + name), usual))


def bounded(shape: Shape) -> Shape:
    """Bounds the rank of an unranked tensor, where reading its sizes would fork on it."""
    if shape.rank.term.high <= EXPANSION_LIMIT or shape.rank.is_constant:
        return shape
    state = ir_context()
    state.bound_rank(shape.rank)
    clamped = shape.rank.min(state.max_rank)
    # A tensor that some op made may have more axes than any input.
    return Shape(clamped, shape.size) if is_provable(clamped == shape.rank) else shape


def is_signless(element: Element, width: int) -> Bool:
    return element.has_family(Family.SIGNLESS) & (element.width == width)


def has_width(element: Element, width: IntLike) -> Bool:
    """`isInteger(width)`, which ignores the sign."""
    return element.is_integer_or_index & (element.width == width)


def storage_of(element: Element) -> Element:
    """Of a quantized type, the integer that it is stored in. Any other type is its own."""
    return ite(element.has_family(Family.QUANTIZED), integer_type(8).element, element)


def has_no_zero(type_: Type) -> Bool:
    return type_.every_axis(lambda axis: type_.dims.at(axis) != 0)


class TosaOp(CoreOp):
    """Its fields are the same in every release, however that one stores them."""

    has_low_ranks, builder_takes_types = True, True

    @property
    def operands(self) -> list[Value]:
        return self.parts(Part.OPERAND)

    def can_materialize(self, value: Attribute) -> Bool:
        return value.has_elements | ~value.is_beyond_arith

    def materialize(self, value: Attribute, type_: Type) -> Operation:
        op: Operation = super().materialize(value, type_) if value.is_poison else create(ConstOp.name, type_, value)
        return op

    def verify_fully(self) -> None:
        # On `main`, a trait of the dialect runs before the generated checks.
        is_shaped = all_of(value.type.is_shaped for value in (*self.operands, *self.results))
        require(~release_in(MAIN) | is_shaped, "cast<ShapedType> needs a ShapedType")
        super().verify_fully()

    def print(self, printer: Printer) -> str:
        """An op with attributes takes the generic form, since releases differ in how they spell them."""
        if self.attribute_texts(printer):
            return super().print(printer)
        operands = [value for part in self.schema().operands for value in self.stored(part)]
        return f"{self.name} {printer.names(operands)} : ({types_of(operands)}) -> {self.type}"

    def restrict_to_arithmetic(self) -> None:
        for value in (*self.operands, self.result):
            value.type.element.restrict_to_arithmetic()

    def without_meaning(self, run: Execution) -> list[Tensor]:
        """The result for element types that the verifier admits, and no lowering does."""
        run.undefined_if(TRUE, f"{self.name} has no meaning for its element types")
        return [Tensor(unknown_shape(self.label, self.type), lambda _: Lane(Word.of(self.type.element.width, 0)))]


class ConstOp(TosaOp):
    """The dialect makes one of any folded attribute, without comparing its type with the result's."""

    name, has_low_ranks = "tosa.const", False
    takes = Takes.ELEMENTS
    renamed: ClassVar[Mapping[str, str]] = {"value": "values"}

    @classmethod
    def read(cls, parts: Parts, infers_types: bool = False, ready: Mapping[str, Any] | None = None) -> Self:
        if not ir_context().has_open_types and not (element := parts.result_types[0].element).is_number:
            raise Unsupported(f"{cls.name} of the type {element}, whose values are of another")
        return super().read(parts, infers_types, ready)

    def verify(self) -> None:
        with only_if(~release_in(19)):
            expect_one_element_type(self, [self.values.type, self.type])

    def execute(self, run: Execution) -> list[Tensor]:
        run.undefined_if(~self.values.type.element.equals(self.type.element), f"{self.name} changes its element type")
        return super().execute(run)


class ConstShapeOp(CoreOp):
    """A `!tosa.shape` is held as a row of indices."""

    takes = Takes.ELEMENTS
    name = "tosa.const_shape"
    renamed: ClassVar[Mapping[str, str]] = {"value": "values"}

    @classmethod
    def may_define(cls, value: Input) -> Bool:
        """No value of the source is a shape, but that of a `tosa.reshape`."""
        return FALSE

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        raise Unsupported(f"{cls.name} is matched only as the shape of a tosa.reshape")

    def print(self, printer: Printer) -> str:
        return f'"{self.name}"() <{{{joined(self.attribute_texts(printer))}}}> : () -> !tosa.shape<{self.type.dims[0]}>'

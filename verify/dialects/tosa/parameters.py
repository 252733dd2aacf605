"""Operands of one element, such as a shift or a zero point. Early releases have attributes in their place."""

from __future__ import annotations

from typing import Any

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.int64 import Int64
from verify.definition.draft import Draft
from verify.definition.fields import Operand, Parts
from verify.dialects.tosa.base import storage_of
from verify.dialects.tosa.elementwise import number
from verify.ir.attributes import Attribute
from verify.ir.elements import Element
from verify.ir.schema import AttributeSchema, ValueSchema
from verify.ir.ssa import Operation, Value
from verify.ir.types import Type, integer_type, ranked_tensor_type
from verify.model.rewriter import Rewriter
from verify.smt.terms.floats import Float
from verify.smt.terms.values import Bool, IntLike, is_concrete, ite
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


def is_single(type_: Type) -> Bool:
    return type_.is_ranked_tensor & (type_.dims.length == 1) & (type_.dims.at(0) == 1)


def single_value(fresh: Fresh, name: str, element: Element) -> Value:
    """Nearly always a `tensor<1xT>`, but some releases admit more."""
    usual = ranked_tensor_type([1], Type(element))
    return fresh.value(name, ite(fresh.flag(f"{name}.is_unusual"), fresh.type(name, element), usual))


def literal(element_type: Type, number: IntLike) -> Value:
    """The operand that stands for an attribute."""
    type_ = ranked_tensor_type([1], element_type)
    return Rewriter().constant(Attribute.uniform(type_, Word.of(element_type.element.width, number)))


def is_literal(value: Value) -> Bool:
    """Whether an attribute can hold it."""
    return value.attribute.is_splat & is_single(value.type)


def is_nonzero(value: Value) -> Bool:
    """Whether a verifier sees a constant whose first element is not zero."""
    constant, element = value.attribute, value.type.element
    is_zero = ite(element.is_basic_float, Float(element.float_format, constant.first).is_zero, constant.first.equals(0))
    return (constant.is_dense | constant.is_sparse) & ~is_zero


class Shift(Operand):
    """That of `tosa.mul`. Release 19 has an attribute, and release 20 may omit the operand."""

    def unknown(self, draft: Draft) -> Any:
        ir_context().note_bound("shifts", "not omitted")
        return single_value(draft.fresh, self.name, integer_type(8).element)

    def read(self, parts: Parts) -> Any:
        values = parts.operands.get(self.name)
        return values[0] if values else literal(integer_type(8), parts.attributes.get(self.name, Int64(0)).value)

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        return [op.shift] if isinstance(part, ValueSchema) else Int64(op.shift.attribute.first.signed)


class ZeroPoint(Operand):
    """One of `tosa.negate`. Up to release 20 both are in one optional attribute."""

    def unknown(self, draft: Draft) -> Any:
        ir_context().note_bound("zero points", "of the element type")
        return single_value(draft.fresh, self.name, storage_of(draft.result.element))

    def read(self, parts: Parts) -> Any:
        if "quantization_info" in parts.attributes:
            raise Unsupported(f"{parts.schema.name} with the attribute quantization_info")
        values = parts.operands.get(self.name)
        return values[0] if values else literal(parts.operands["input1"][0].type.element_type, 0)

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        if isinstance(part, ValueSchema):
            return [op.fields[part.name]]
        points = op.input1_zp, op.output_zp
        if not any(map(is_nonzero, points)):
            return None
        if not is_concrete():
            raise Unsupported(f"the attribute {part.name} of {op.name} has no model")
        before, after = (number(point.attribute.first, op.type.element) for point in points)
        return f"#tosa.unary_quant<input_zp = {before}, output_zp = {after}>"

"""Operands of one element, such as a shift or a zero point. Early releases have attributes in their place."""

from __future__ import annotations

from typing import Any

from verify.asm.types import read_type
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import expect
from verify.base.int64 import Int64
from verify.base.releases import MAIN, release_in
from verify.base.small_vector import pick
from verify.definition.attribute_values import parsed
from verify.definition.draft import Draft
from verify.definition.fields import Field, Operand, Parts
from verify.dialects.tosa.base import TosaOp, has_width, storage_of
from verify.dialects.tosa.elementwise import number, only_element
from verify.ir.attributes import Attribute
from verify.ir.elements import BASIC_FLOATS, Element
from verify.ir.schema import AttributeSchema, ValueSchema
from verify.ir.ssa import Operation, Value
from verify.ir.types import Type, integer_type, ranked_tensor_type
from verify.model.rewriter import Rewriter
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane
from verify.smt.terms.floats import Float
from verify.smt.terms.values import FALSE, Bool, IntLike, any_of, is_concrete, ite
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
    is_zero = ite(
        element.has_float_arithmetic, Float(element.float_format, constant.first).is_zero, constant.first.equals(0)
    )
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


def zero_point_of(draft: Draft, name: str, tensor: str) -> None:
    """Sketches the zero point of one of the op's tensors."""
    draft.fields[name] = single_value(draft.fresh, name, storage_of(draft.type(tensor).element))


def verify_zero_point(
    op: TosaOp, point: Value, tensor: Type, may_be_nonzero: Bool = FALSE, may_differ_in_sign: Bool = FALSE
) -> None:
    stored, own = storage_of(tensor.element), storage_of(point.type.element)
    is_alike = own.equals(stored) | (may_differ_in_sign & has_width(own, stored.width))
    op.expect(is_alike, "needs zero points of its element type")
    # Of the other floats, the model knows only that all-zero bits are a zero.
    BASIC_FLOATS.impose(stored.has_arithmetic | ~point.attribute.has_elements | point.attribute.first.equals(0))
    legal = may_be_nonzero | has_width(stored, 8) | ~is_nonzero(point)
    op.expect(legal, "needs zero points of 0 unless it has 8 bits")


def zero_point(op: TosaOp, run: Execution, point: Value, may_be_nonzero: Bool = FALSE) -> Lane:
    """What a verifier demands of a constant one must hold of any other at run time."""
    lane, element = only_element(op, run, point), point.type.element
    is_free = may_be_nonzero | has_width(element, 8)
    is_zero = ite(element.is_float, Float(element.float_format, lane.bits).is_zero, lane.bits.equals(0))
    run.undefined_if(~is_free & (lane.poison | ~is_zero), f"a zero point of {op.name} is not 0")
    return ite(is_free, lane, Lane(lane.bits.like(0)))


class Keyword(Field):
    """A case of an enum, by its name. Some releases spell it as a string."""

    holds = "str"

    def __init__(self, attribute: str, *cases: str) -> None:
        """`cases` are those that have a meaning."""
        super().__init__(attribute)
        self._cases = cases

    def unknown(self, draft: Draft) -> Any:
        ir_context().note_bound(self.name, " or ".join(self._cases))
        return draft.fresh.choice(self.name, self._cases)

    def read(self, parts: Parts) -> Any:
        held = parts.attributes.get(self.name)
        for case in self._cases if held is not None else ():
            if held == (f'"{case}"' if isinstance(held, str) else case):
                return case
        raise Unsupported(f"{parts.schema.name} with a {self.name} other than {' or '.join(self._cases)}")

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        assert isinstance(part, AttributeSchema)
        return parsed(part.type, f'"{op.fields[self.name]}"', {})


class AccumulatorType(Field):
    """The type in which an op adds up its terms."""

    holds = "Type"
    _NAMES = ("i32", "f32", "f16", "i48", "bf16")
    """Only `main` takes the last."""

    def unknown(self, draft: Draft) -> Any:
        elements = [read_type(name).element for name in self._NAMES]
        return Type(pick(elements, draft.fresh.option(self.name, len(elements)), None))

    def read(self, parts: Parts) -> Any:
        expect(self.name in parts.attributes, f"{parts.schema.name} needs an {self.name} that is not null")
        return read_type(parts.attributes[self.name])

    def stored(self, op: Operation, part: ValueSchema | AttributeSchema) -> Any:
        return str(op.fields[self.name])

    def verify(self, op: Operation) -> None:
        is_legal = any_of(op.fields[self.name] == read_type(name) for name in self._NAMES[:-1])
        is_legal |= release_in(MAIN) & (op.fields[self.name] == read_type(self._NAMES[-1]))
        op.expect(is_legal, f"needs an {self.name} of {', '.join(self._NAMES[:-1])}")

"""What the tosa ops share: their operand types, their printed form, and the constant that their folds become."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, Self

from verify.asm.printer import Printer, joined
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.releases import MAIN, ReleasesLike, release_in, up_to
from verify.ir.attributes import Attribute
from verify.ir.elements import Element, Family
from verify.ir.operation import Field, Operation, Part, Takes, attribute, create
from verify.ir.reading import Reading
from verify.ir.types import Type, integer_type
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Shape, Tensor, constant_tensor
from verify.smt.terms.dag import EXPANSION_LIMIT
from verify.smt.terms.values import Bool, all_of, any_of, is_provable, ite
from verify.symbolic.source import Fresh

Operand = tuple[str, str]
"""The name and the type of an operand, as they are printed."""

_FAMILIES = (Family.SIGNLESS, Family.UNSIGNED, Family.QUANTIZED)


def result_type(fresh: Fresh, element: Element | None = None) -> Type:
    """An op below the root has the type of the operand that it defines."""
    return fresh.result_type() if fresh.prefix else fresh.low_rank_type("result", element)


def low_rank_value(fresh: Fresh, name: str, element: Element | None = None) -> Value:
    return fresh.value(name, fresh.low_rank_type(name, element))


def unchecked_element(fresh: Fresh, name: str, usual: Type) -> Element:
    """Any element type, where only early releases admit another than that of `usual`."""
    other = Element.unknown(fresh.prefix + name)
    return ite(fresh.flag(f"{name}.has_own_element_type"), other, usual.element)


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


def has_width(element: Element, width: int) -> Bool:
    """`isInteger(width)`, which ignores the sign."""
    return element.is_integer_or_index & (element.width == width)


def storage_of(element: Element) -> Element:
    """Of a quantized type, the integer that it is stored in. Any other type is its own."""
    return ite(element.has_family(Family.QUANTIZED), integer_type(8).element, element)


def _has_no_zero(type_: Type) -> Bool:
    return type_.every_axis(lambda axis: type_.dims.at(axis) != 0)


class TosaOp(Operation):
    @property
    def operands(self) -> list[Value]:
        return self.parts(Part.OPERAND)

    def can_materialize(self, value: Attribute) -> Bool:
        return value.has_elements | ~value.is_beyond_arith

    def materialize(self, value: Attribute, type_: Type) -> Operation:
        op: Operation = super().materialize(value, type_) if value.is_poison else create(ConstOp.name, type_, value)
        return op

    def expect_tensors(self, may_be_empty_in: ReleasesLike = 19) -> None:
        """Of every operand and the result."""
        types = [*(value.type for value in self.operands), self.type]
        require(~release_in(MAIN) | all_of(type_.is_shaped for type_ in types), "cast<ShapedType> needs a ShapedType")
        for type_ in types:
            is_number = type_.element.is_float | any_of(map(type_.element.has_family, _FAMILIES))
            self.expect(type_.is_tensor & is_number, "needs tensors of numbers", type_.__str__)
            has_elements = _has_no_zero(type_)
            self.expect(release_in(may_be_empty_in) | has_elements, "needs sizes that are not 0", type_.__str__)

    def restrict_to_arithmetic(self) -> None:
        for value in (*self.operands, self.result):
            value.type.element.restrict_to_arithmetic()

    def expect_one_element_type(self, types: Sequence[Type], unless: Bool | bool = False) -> None:
        same = all_of(type_.element.equals(types[0].element) for type_ in types[1:])
        self.expect(same | unless, "needs one element type", lambda: joined(types))

    def expect_one_rank(self, types: Sequence[Type], unless: Bool | bool = False) -> None:
        same = all_of(
            (a.has_rank & b.has_rank).implies(a.dims.length == b.dims.length) for a, b in combinations(types, 2)
        )
        self.expect(same | unless, "needs one rank", lambda: joined(types))

    def text(
        self,
        printer: Printer,
        values: Sequence[Value],
        properties: Mapping[str, str] | None = None,
        extra: Sequence[Operand] = (),
    ) -> str:
        """An op with attributes takes the generic form, since releases differ in how they spell them."""
        operands = [*((printer.name(value), str(value.type)) for value in values), *extra]
        names, types = joined(name for name, _ in operands), joined(type_ for _, type_ in operands)
        if not properties:
            return f"{self.name} {names} : ({types}) -> {self.type}"
        listed = joined(f"{name} = {value}" for name, value in properties.items())
        return f'"{self.name}"({names}) <{{{listed}}}> : ({types}) -> {self.type}'

    def print(self, printer: Printer) -> str:
        return self.text(printer, self.operands)


class ConstOp(TosaOp):
    """The dialect makes one of any folded attribute, without comparing its type with the result's."""

    name = "tosa.const"
    takes = Takes.ELEMENTS
    values: Field[Attribute] = attribute()

    @classmethod
    def build(cls, type_: Type, values: Attribute) -> Self:
        return cls([type_], values=values)

    def constant_result(self) -> Attribute:
        return self.values

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        if not (element := op.result_types[0].element).is_number:
            raise Unsupported(f"{op.name} of the type {element}, whose values are of another")
        return {"values": op.constant("values" if op.has("values") else "value")}

    def verify(self) -> None:
        own, result = self.values.type, self.type
        self.expect_tensors()
        self.expect(self.values.has_elements, "needs an attribute with elements")
        same_dims = own.every_axis(lambda axis: own.dims.at(axis) == result.dims.at(axis))
        same = (own.dims.length == result.dims.length) & same_dims
        self.expect(same, "needs values of its result's shape", lambda: f"{own} for {result}")
        self.expect_one_element_type([own, result], unless=release_in(19))

    def execute(self, run: Execution) -> list[Tensor]:
        run.undefined_if(~self.values.type.element.equals(self.type.element), f"{self.name} changes its element type")
        return [constant_tensor(self.label, self.values)]

    def print(self, printer: Printer) -> str:
        key = "value" if release_in(up_to(20)) else "values"
        return self.text(printer, [], {key: printer.constant(self.values).partition(" ")[2]})

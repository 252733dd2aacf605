"""What the elementwise ops share."""

from __future__ import annotations

from typing import Any, ClassVar, Self

from verify.asm.printer import joined
from verify.base.releases import release_in
from verify.dialects.tosa.base import TosaOp, low_rank_value, result_type
from verify.dialects.tosa.broadcasting import Broadcast, admits_broadcast, broadcast_dims
from verify.ir.elements import Element, Family
from verify.ir.operation import Field, Takes, operand
from verify.ir.types import I1, Type
from verify.ir.values import Value
from verify.semantics.execution import Execution, Freedom
from verify.semantics.tensors import ONE, ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms.floats import Float
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, any_of, ite, pow2
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


def number(bits: Word, element: Element) -> Int:
    """Only an unsigned type is read without a sign."""
    return ite(element.has_family(Family.UNSIGNED), bits.unsigned, bits.signed)


def saturated(value: Int, element: Element) -> Word:
    """The integer of the element type that is nearest to `value`."""
    modulus = pow2(element.width)
    lowest = ite(element.has_family(Family.UNSIGNED), ZERO, -(modulus // 2))
    return Word(element.width, value.max(lowest).min(lowest + modulus - 1))


def chosen_nan(op: TosaOp, run: Execution, offset: Int, position: Position, bits: Word) -> Word:
    """`bits`, or any NaN if they are one."""
    element = op.type.element
    freedom = Freedom(
        element.is_float & Float(element.float_format, bits).is_nan & run.may_pick_nan(op),
        lambda other: Float(element.float_format, other).is_nan,
    )
    return run.choose(op, offset, position, bits, freedom)


class Elementwise(TosaOp):
    gives_any_nan: ClassVar[bool] = False
    hazard: ClassVar[str] = ""
    """What `is_undefined` detects. Empty if the op is defined on all elements."""

    @classmethod
    def element_hint(cls, fresh: Fresh) -> Element | None:
        """The result's element type, where the verifier leaves little choice."""
        return None

    @staticmethod
    def admits(element: Element) -> Bool:
        """What the verifier asks of the result's element type."""
        return TRUE

    @property
    def inputs(self) -> list[Value]:
        """The operands that broadcast."""
        return self.operands

    @property
    def types(self) -> list[Type]:
        return [*(value.type for value in self.inputs), self.type]

    def verify(self) -> None:
        self.expect_tensors()
        self.expect(self.admits(self.type.element), "needs an element type that it supports", lambda: self.type)
        self.verify_elements()
        self.expect_one_rank(self.types, unless=release_in(19))
        for value in self.inputs:
            enough = self.type.is_unranked_tensor | (self.type.dims.length >= value.type.dims.length)
            self.expect(enough, "needs a result of at least its operands' rank", lambda: self.type)
        self.verify_shapes()

    def verify_elements(self) -> None:
        self.expect_one_element_type(self.types)

    def verify_shapes(self) -> None:
        *inputs, result = self.types
        self.expect(broadcast_dims(inputs)[0], "needs operands that broadcast", lambda: joined(inputs))
        self.expect(admits_broadcast(result, inputs), "needs a result of the broadcast shape", lambda: result)

    def has_meaning(self) -> Bool:
        """The verifier admits some element types that no lowering does."""
        return TRUE

    def is_undefined(self, *lanes: Lane) -> Bool:
        return FALSE

    def parameters(self, run: Execution) -> list[Lane]:
        """The only element of each operand that does not broadcast."""
        tensors = [run[value] for value in self.operands[len(self.inputs) :]]
        for tensor in tensors:
            run.undefined_if(~tensor.shape.equals(Shape.of([ONE])), f"{self.name} needs a single element")
        return [tensor.only for tensor in tensors]

    def compute(self, *operands: Word) -> Lane:
        """For operands that are not poison."""
        raise NotImplementedError

    def combine(self, *lanes: Lane) -> Lane:
        result = self.compute(*(lane.bits for lane in lanes))
        return Lane(result.bits, result.poison | any_of(lane.poison for lane in lanes))

    def execute(self, run: Execution) -> list[Tensor]:
        if self.takes is Takes.NUMBERS:
            self.restrict_to_arithmetic()
        read = Broadcast([run[value] for value in self.inputs], self.type)
        if self.hazard:
            read.find_whole_operands()
        shape, parameters = read.shape, self.parameters(run)
        run.undefined_if(~read.is_legal, f"the shapes of {self.name} do not broadcast")
        run.undefined_if(~self.has_meaning(), f"{self.name} has no meaning for its element types")
        if self.hazard:
            run.undefined_if(shape.any_position(lambda at: self.is_undefined(*read.lanes(at))), self.hazard)

        def at(position: Position) -> Lane:
            lane = self.combine(*read.lanes(position), *parameters)
            if not self.gives_any_nan:
                return lane
            return Lane(chosen_nan(self, run, position.offset_in(shape), position, lane.bits), lane.poison)

        return [Tensor(shape, at)]

    def as_float(self, bits: Word) -> Float:
        """An element of the first operand."""
        return Float(self.operands[0].type.element.float_format, bits)


class Unary(Elementwise):
    input1: Field[Value] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = result_type(fresh, cls.element_hint(fresh))
        return cls([type_], input1=low_rank_value(fresh, "input1", type_.element))

    @classmethod
    def build(cls, type_: Type, input1: Value) -> Self:
        return cls([type_], input1=input1)


class Binary(Elementwise):
    input1: Field[Value] = operand()
    input2: Field[Value] = operand()

    @classmethod
    def unknown_fields(cls, fresh: Fresh) -> dict[str, Any]:
        """Those after the two inputs."""
        return {}

    @classmethod
    def input_hint(cls, result: Type) -> Element | None:
        return result.element

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = result_type(fresh, cls.element_hint(fresh))
        input1 = low_rank_value(fresh, "input1", cls.input_hint(type_))
        input2 = low_rank_value(fresh, "input2", input1.type.element)
        return cls([type_], input1=input1, input2=input2, **cls.unknown_fields(fresh))

    @classmethod
    def build(cls, type_: Type, input1: Value, input2: Value, **fields: Any) -> Self:
        return cls([type_], input1=input1, input2=input2, **fields)


class OfBooleans(Elementwise):
    """The result's elements are `i1`."""

    @classmethod
    def element_hint(cls, fresh: Fresh) -> Element | None:
        return I1.element

    @staticmethod
    def admits(element: Element) -> Bool:
        return element.equals(I1.element)


class OfIntegers(Elementwise):
    def has_meaning(self) -> Bool:
        return ~self.type.element.is_float

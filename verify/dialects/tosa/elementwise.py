"""What the elementwise ops share."""

from __future__ import annotations

from typing import ClassVar

from verify.dialects.tosa.base import TosaOp
from verify.dialects.tosa.broadcasting import Broadcast
from verify.ir.elements import Element, Family
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.semantics.execution import Execution, Takes
from verify.semantics.nondeterminism import Freedom
from verify.semantics.tensors import ONE, ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms.floats import Float
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, any_of, ite, pow2
from verify.smt.terms.words import Word


def number(bits: Word, element: Element) -> Int:
    """Only an unsigned type is read without a sign."""
    return ite(element.has_family(Family.UNSIGNED), bits.unsigned, bits.signed)


def saturated(value: Int, element: Element) -> Word:
    """The integer of the element type that is nearest to `value`."""
    modulus = pow2(element.width)
    lowest = ite(element.has_family(Family.UNSIGNED), ZERO, -(modulus // 2))
    return Word(element.width, value.max(lowest).min(lowest + modulus - 1))


def only_element(op: TosaOp, run: Execution, value: Value) -> Lane:
    """Of an operand that must be a row of one."""
    tensor = run[value]
    run.undefined_if(~tensor.shape.equals(Shape.of([ONE])), f"{op.name} needs a single element")
    return tensor.only


def chosen_nan(op: TosaOp, run: Execution, offset: Int, position: Position, bits: Word) -> Word:
    """`bits`, or any NaN if they are one."""
    element = op.type.element
    freedom = Freedom(
        element.is_float & Float(element.float_format, bits).is_nan & run.may_pick_nan(op),
        lambda other: Float(element.float_format, other).is_nan,
    )
    return run.choose(op, offset, position, bits, freedom)


class Elementwise(TosaOp):
    """Its operands broadcast, and each element of its result comes from those at its position."""

    gives_any_nan: ClassVar[bool] = False
    hazard: ClassVar[str] = ""
    """What `is_undefined` detects. Empty if the op is defined on all elements."""

    @property
    def inputs(self) -> list[Value]:
        """The operands that broadcast."""
        return self.operands

    @property
    def types(self) -> list[Type]:
        return [*(value.type for value in self.inputs), self.type]

    def has_meaning(self) -> Bool:
        """The verifier admits some element types that no lowering does."""
        return TRUE

    def is_undefined(self, *lanes: Lane) -> Bool:
        return FALSE

    def parameters(self, run: Execution) -> list[Lane]:
        """The only element of each operand that does not broadcast."""
        return [only_element(self, run, value) for value in self.operands[len(self.inputs) :]]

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


class OfIntegers(Elementwise):
    """Its verifier admits floats, and no lowering does."""

    def has_meaning(self) -> Bool:
        return ~self.type.element.is_float

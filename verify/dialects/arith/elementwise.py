"""What the arith ops share: they act lane by lane on scalars, vectors and tensors."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar, Self

from verify.asm.printer import Printer
from verify.base.faults import require
from verify.base.releases import UP_TO_22, release_in
from verify.dialects.arith.index_width import as_read, as_stored, choose_index_width
from verify.ir.elements import Family
from verify.ir.operation import Field, Operation, Part, operand
from verify.ir.types import Type
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.values import FALSE, Bool, any_of
from verify.symbolic.source import Fresh


def is_fixed_width_like(type_: Type) -> Bool:
    return type_.element.has_family(Family.SIGNLESS) & ((type_.element.width > 0) | release_in(UP_TO_22))


def is_integer_like(type_: Type) -> Bool:
    return is_fixed_width_like(type_) | type_.element.has_family(Family.INDEX)


def common_shape(op: Operation, run: Execution, shapes: list[Shape]) -> Shape:
    first = shapes[0]
    for other in shapes[1:]:
        # Equal counts follow from equal shapes. Saying so spares most proofs any reasoning about axes.
        same = first.equals(other) & (first.count == other.count)
        run.undefined_if(~same, f"the operands of {op.name} differ in shape")
    return first


class Elementwise(Operation):
    hazard: ClassVar[str] = ""
    """What `is_undefined` detects. Empty if the op is defined on all elements."""
    admits_memrefs: ClassVar[bool] = False

    def verify_fully(self) -> None:
        for value in () if self.admits_memrefs else (*self.operands, *self.results):
            self.expect(~value.type.is_memref, "needs types other than memrefs", value.type.__str__)
            value.type.restrict_nesting()
        self.verify()

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        """An element of each result, from an element of each operand."""
        raise NotImplementedError

    def is_undefined(self, *lanes: Lane) -> Bool:
        return FALSE

    @property
    def operands(self) -> list[Value]:
        return self.parts(Part.OPERAND)

    def results_at(self, run: Execution, shape: Shape, position: Position, lanes: Sequence[Lane]) -> Sequence[Lane]:
        """An op that may choose its result overrides this."""
        return self.compute(*lanes)

    def execute(self, run: Execution) -> list[Tensor]:
        choose_index_width()
        inputs = [run[value] for value in self.operands]
        shape = common_shape(self, run, [tensor.shape for tensor in inputs])

        def lanes(position: Position) -> list[Lane]:
            return [as_read(each.at(position), value.type) for each, value in zip(inputs, self.operands, strict=True)]

        def result(number: int, position: Position) -> Lane:
            return as_stored(self.results_at(run, shape, position, lanes(position))[number], self.results[number].type)

        poison = any_of(tensor.is_poison for tensor in inputs)
        if self.hazard:
            run.undefined_if(shape.any_position(lambda at: self.is_undefined(*lanes(at))), self.hazard)
        return [Tensor(shape, partial(result, number), is_poison=poison) for number in range(len(self.results))]

    def expect_one_shape(self, types: Sequence[Type]) -> None:
        """The Elementwise trait."""
        for index, a in enumerate(types):
            for b in types[:index]:
                holds = (a.container == b.container) & a.has_compatible_shape(b)
                self.expect(holds, "needs operands and results of compatible shapes", lambda: f"{b} and {a}")


class Binary(Elementwise):
    """Two operands and a result of "the same" type, where the right operand's shape need only be compatible."""

    lhs: Field[Value] = operand()
    rhs: Field[Value] = operand()

    @staticmethod
    def admits(type_: Type) -> Bool:
        return is_integer_like(type_)

    @classmethod
    def unknown_attributes(cls, fresh: Fresh) -> dict[str, Any]:
        return {}

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.result_type()
        lhs = fresh.value("lhs", fresh.same_type("lhs", type_))
        rhs = fresh.value("rhs", fresh.type("rhs", type_.element, type_.container))
        return cls([type_], lhs=lhs, rhs=rhs, **cls.unknown_attributes(fresh))

    @classmethod
    def build(cls, lhs: Value, rhs: Value, **attributes: Any) -> Self:
        require(lhs is not None, f"the lhs of a new {cls.name} must not be null")
        return cls([lhs.type], lhs=lhs, rhs=rhs, **attributes)

    def verify(self) -> None:
        result, lhs, rhs = self.type, self.lhs.type, self.rhs.type
        self.expect(self.admits(result), "needs an element type that it supports", lambda: result)
        self.expect(lhs == result, "needs a result of its left operand's type", lambda: f"{lhs} and {result}")
        self.expect(rhs.element.equals(result.element), "needs one element type", lambda: f"{lhs} and {rhs}")
        self.expect_one_shape([result, rhs])
        same_encoding = result.has_encoding.implies(rhs.encoding == result.encoding)
        self.expect(same_encoding, "needs operands with the result's encoding", lambda: f"{rhs} and {result}")

    def suffix(self) -> str:
        """The flags, in custom syntax."""
        return ""

    def properties(self) -> str:
        """The flags, in generic syntax."""
        return ""

    def print(self, printer: Printer) -> str:
        if (self.lhs.type != self.type) | (self.rhs.type != self.type):
            return printer.generic(self, self.properties())
        return f"{self.name} {printer.names(self.operands)}{self.suffix()} : {self.type}"

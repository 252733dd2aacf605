"""What the arith ops share: they act lane by lane on scalars, vectors and tensors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import ClassVar

from verify.asm.printer import Printer
from verify.base.releases import UP_TO_22, release_in
from verify.dialects.core import CoreOp
from verify.ir.elements import Family
from verify.ir.ssa import Part, Value
from verify.ir.types import Type
from verify.semantics.execution import Execution
from verify.semantics.index_width import as_read, as_stored, choose_index_width
from verify.semantics.pointwise import common_shape
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.values import FALSE, Bool, any_of


def is_fixed_width_like(type_: Type) -> Bool:
    return type_.element.has_family(Family.SIGNLESS) & ((type_.element.width > 0) | release_in(UP_TO_22))


def is_integer_like(type_: Type) -> Bool:
    return is_fixed_width_like(type_) | type_.element.has_family(Family.INDEX)


class Elementwise(CoreOp):
    """Each element of a result comes from the elements of the operands at its position."""

    renamed: ClassVar[Mapping[str, str]] = {"in": "input", "fastmath": "fast_math", "isExact": "exact"}
    hazard: ClassVar[str] = ""
    """What `is_undefined` detects. Empty if the op is defined on all elements."""
    admits_i0: ClassVar[bool] = False
    """After release 22 too."""

    def verify(self) -> None:
        for value in () if self.admits_i0 else (*self.operands, *self.results):
            has_bits = (value.type.element.width > 0) | release_in(UP_TO_22)
            self.expect(has_bits.simplified(), "needs a width of at least 1", value.type.__str__)

    def suffix(self) -> str:
        """The flags, in custom syntax."""
        units = (keyword for name, keyword in (("exact", " exact"), ("non_neg", " nneg")) if self.fields.get(name))
        flags = (self.fields[name].suffix() for name in ("overflow_flags", "fast_math") if name in self.fields)
        return "".join((*units, *flags))

    def print(self, printer: Printer) -> str:
        if any(value.type != self.results[0].type for value in self.operands):
            return super().print(printer)
        return f"{self.name} {printer.names(self.operands)}{self.suffix()} : {self.operands[0].type}"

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

    def inputs_of(self, run: Execution) -> list[Tensor]:
        """One for each operand. All must have one shape."""
        return [run[value] for value in self.operands]

    def execute(self, run: Execution) -> list[Tensor]:
        choose_index_width()
        inputs = self.inputs_of(run)
        shape = common_shape(self, run, [tensor.shape for tensor in inputs])

        def lanes(position: Position) -> list[Lane]:
            return [as_read(each.at(position), value.type) for each, value in zip(inputs, self.operands, strict=True)]

        def result(number: int, position: Position) -> Lane:
            return as_stored(self.results_at(run, shape, position, lanes(position))[number], self.results[number].type)

        for value in self.results[1:]:
            if value.type.dims is not self.operands[0].type.dims:
                run.undefined_if(~shape.fits(value.type), "a result does not fit its type")
        poison = any_of(tensor.is_poison for tensor in inputs)
        if self.hazard:
            run.undefined_if(shape.any_position(lambda at: self.is_undefined(*lanes(at))), self.hazard)
        return [Tensor(shape, partial(result, number), is_poison=poison) for number in range(len(self.results))]

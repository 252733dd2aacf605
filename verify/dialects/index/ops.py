"""The ops of the index dialect. They mean what arith's do, at an index width of either 64 or 32 bits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from verify.asm.literals import element_text
from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.dialects.arith import division, integer, shifts
from verify.dialects.arith.comparison import holds
from verify.dialects.arith.elementwise import Elementwise
from verify.dialects.core import CoreOp, define_each
from verify.ir.ssa import Value
from verify.ir.types import INDEX, Type
from verify.semantics.execution import Execution, Takes
from verify.semantics.index_width import allow_narrow_index, as_read, as_stored, choose_index_width
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.words import Word


def _read(run: Execution, value: Value) -> Lane:
    choose_index_width()
    return as_read(run[value].only, value.type)


class IndexOp(CoreOp):
    """An op that promises to hold at either width."""

    def __init__(self, result_types: Sequence[Type], **fields: Any) -> None:
        super().__init__(result_types, **fields)
        allow_narrow_index()


class Arithmetic(IndexOp):
    """It computes what the arith op `like` does."""

    like: ClassVar[type[Elementwise]]

    def execute(self, run: Execution) -> list[Tensor]:
        lanes, model = (_read(run, self.lhs), _read(run, self.rhs)), self.like.build(self.lhs, self.rhs)
        if model.hazard:
            run.undefined_if(model.is_undefined(*lanes), model.hazard)
        [result] = model.compute(*lanes)
        return [Tensor.scalar(as_stored(result, INDEX))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.names([self.lhs, self.rhs])}"


_ARITHMETIC = {
    "add": integer.AddIOp,
    "sub": integer.SubIOp,
    "mul": integer.MulIOp,
    "divs": division.DivSIOp,
    "divu": division.DivUIOp,
    "ceildivs": division.CeilDivSIOp,
    "ceildivu": division.CeilDivUIOp,
    "floordivs": division.FloorDivSIOp,
    "rems": division.RemSIOp,
    "remu": division.RemUIOp,
    "maxs": integer.MaxSIOp,
    "maxu": integer.MaxUIOp,
    "mins": integer.MinSIOp,
    "minu": integer.MinUIOp,
    "shl": shifts.ShLIOp,
    "shrs": shifts.ShRSIOp,
    "shru": shifts.ShRUIOp,
    "and": integer.AndIOp,
    "or": integer.OrIOp,
    "xor": integer.XOrIOp,
}
define_each(Arithmetic, "index", "like", _ARITHMETIC)


class CmpOp(IndexOp):
    """Compares two indices, at the target's width."""

    name = "index.cmp"
    renamed: ClassVar[Mapping[str, str]] = {"pred": "predicate"}

    def execute(self, run: Execution) -> list[Tensor]:
        a, b = _read(run, self.lhs), _read(run, self.rhs)
        answer = holds(self.predicate.value, a.bits, b.bits)
        return [Tensor.scalar(Lane(Word.of_bool(answer), a.poison | b.poison))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {self.keyword('pred')}({printer.names([self.lhs, self.rhs])})"


class SizeOfOp(IndexOp):
    """The width of an index on the target."""

    name = "index.sizeof"

    def execute(self, run: Execution) -> list[Tensor]:
        choose_index_width()
        return [Tensor.scalar(Lane(Word.of(64, ir_context().index_width)))]

    def print(self, printer: Printer) -> str:
        return self.name


class Cast(IndexOp):
    """Between an index and an integer."""

    signed: ClassVar[bool]

    def verify(self) -> None:
        source, result = self.input.type, self.type
        self.expect(
            source.is_index != result.is_index, "needs an index and an integer", lambda: f"{source} to {result}"
        )

    def execute(self, run: Execution) -> list[Tensor]:
        lane = _read(run, self.input)
        value = lane.bits.signed if self.signed else lane.bits.unsigned
        return [Tensor.scalar(Lane(Word(self.type.element.width, value), lane.poison))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.input)} : {self.input.type} to {self.type}"


class CastSOp(Cast):
    """To or from `index`, by truncating or by extending the sign."""

    name, signed = "index.casts", True


class CastUOp(Cast):
    """To or from `index`, by truncating or by extending with zeros."""

    name, signed = "index.castu", False


class ConstantOp(CoreOp):
    """One index."""

    takes = Takes.ELEMENTS
    name = "index.constant"

    def print(self, printer: Printer) -> str:
        if ~self.value.is_integer | (self.value.type != self.type):
            return super().print(printer)
        return f"{self.name} {element_text(self.value.first, self.type.element)}"


class BoolConstantOp(ConstantOp):
    """One `i1`."""

    name = "index.bool.constant"

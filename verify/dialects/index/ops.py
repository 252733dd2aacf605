"""The ops of the index dialect. They mean what arith's do, at an index width of either 64 or 32 bits."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any, ClassVar, Self

from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.int64 import Int64, Int64Like, int64
from verify.dialects.arith import division, integer, shifts
from verify.dialects.arith.comparison import Predicate, holds
from verify.dialects.arith.elementwise import Binary
from verify.dialects.arith.flags import keyword
from verify.dialects.arith.index_width import allow_narrow_index, as_read, as_stored, choose_index_width
from verify.ir.operation import Field, Operation, attribute, operand
from verify.ir.reading import Reading
from verify.ir.stored import Stored
from verify.ir.types import I1, INDEX, Container, Type
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


def _read(run: Execution, value: Value) -> Lane:
    choose_index_width()
    return as_read(run[value].only, value.type)


class IndexOp(Operation):
    def __init__(self, result_types: Sequence[Type], **fields: Any) -> None:
        super().__init__(result_types, **fields)
        allow_narrow_index()


class OnTwoIndices(IndexOp):
    lhs: Field[Value] = operand()
    rhs: Field[Value] = operand()
    gives: ClassVar[Type] = INDEX

    def verify(self) -> None:
        self.expect(self.type == self.gives, f"needs a result of type {self.gives.name}", lambda: self.type)
        self.expect(self.lhs.type.is_index & self.rhs.type.is_index, "needs operands of type index")


class Arithmetic(OnTwoIndices):
    like: ClassVar[type[Binary]]

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        return cls.build(fresh.value("lhs", INDEX), fresh.value("rhs", INDEX))

    @classmethod
    def build(cls, lhs: Value, rhs: Value) -> Self:
        return cls([INDEX], lhs=lhs, rhs=rhs)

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
for _mnemonic, _like in _ARITHMETIC.items():
    _class_name = re.sub("[su]$", lambda sign: sign[0].upper(), _mnemonic.title()).replace("div", "Div") + "Op"
    globals()[_class_name] = type(_class_name, (Arithmetic,), {"name": f"index.{_mnemonic}", "like": _like})


class CmpOp(OnTwoIndices):
    name, gives = "index.cmp", I1
    stored = (Stored("predicate", "pred", "IndexCmpPredicateAttr"),)
    predicate: Field[Int64] = attribute()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        predicate = Int64(fresh.option("predicate", len(Predicate)))
        return cls.build(predicate, fresh.value("lhs", INDEX), fresh.value("rhs", INDEX))

    @classmethod
    def build(cls, predicate: Int64Like, lhs: Value, rhs: Value) -> Self:
        return cls([I1], predicate=int64(predicate), lhs=lhs, rhs=rhs)

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        return {"predicate": int64(Predicate[op.keywords("pred", list(Predicate.__members__))[0]])}

    def verify(self) -> None:
        super().verify()
        self.expect(int64(self.predicate).value.indexes(len(Predicate)), "needs a predicate")

    def execute(self, run: Execution) -> list[Tensor]:
        a, b = _read(run, self.lhs), _read(run, self.rhs)
        answer = holds(int64(self.predicate).value, a.bits, b.bits)
        return [Tensor.scalar(Lane(Word.of_bool(answer), a.poison | b.poison))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {keyword(Predicate, int(self.predicate))}({printer.names([self.lhs, self.rhs])})"


class SizeOfOp(IndexOp):
    name, is_only_read = "index.sizeof", True

    def execute(self, run: Execution) -> list[Tensor]:
        return [Tensor.scalar(Lane(Word.of(64, ir_context().index_width)))]


class Cast(IndexOp):
    input: Field[Value] = operand()
    signed: ClassVar[bool]

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        return cls.build(fresh.result_type(), fresh.value("input", fresh.type("input", container=Container.SCALAR)))

    @classmethod
    def build(cls, type_: Type, input: Value) -> Self:
        return cls([type_], input=input)

    def verify(self) -> None:
        source, result = self.input.type, self.type
        casts = (source.is_index & result.is_integer) | (source.is_integer & result.is_index)
        self.expect(casts, "needs an index and an integer", lambda: f"{source} to {result}")

    def execute(self, run: Execution) -> list[Tensor]:
        lane = _read(run, self.input)
        value = lane.bits.signed if self.signed else lane.bits.unsigned
        return [Tensor.scalar(Lane(Word(self.type.element.width, value), lane.poison))]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.input)} : {self.input.type} to {self.type}"


class CastSOp(Cast):
    name, signed = "index.casts", True


class CastUOp(Cast):
    name, signed = "index.castu", False

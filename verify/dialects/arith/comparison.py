"""`arith.cmpi` and `arith.select`."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, Self

from attrs import evolve

from verify.asm.printer import Printer
from verify.base.int64 import Int64, Int64Like, int64
from verify.base.small_vector import SmallVector, pick
from verify.dialects.arith.elementwise import Elementwise, common_shape, is_integer_like
from verify.dialects.arith.flags import keyword
from verify.ir.operation import Field, Takes, attribute, operand
from verify.ir.reading import Reading
from verify.ir.stored import Stored
from verify.ir.types import I1
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Position, Tensor
from verify.smt.terms.values import Bool, Int, ite, only_if
from verify.smt.terms.words import Word
from verify.symbolic.source import Fresh


class Predicate(IntEnum):
    """Of `arith.cmpi` and of `index.cmp`."""

    eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge = range(10)

    @classmethod
    def _table(cls, names: str) -> SmallVector[Int64]:
        return SmallVector(int64(cls[name]) for name in names.split())

    @classmethod
    def inverse(cls, predicate: Int64Like) -> Int64:
        """`invertPredicate`."""
        return cls._table("ne eq sge sgt sle slt uge ugt ule ult")[predicate]

    @classmethod
    def swapped(cls, predicate: Int64Like) -> Int64:
        """The one that says the same of the operands in the other order."""
        return cls._table("eq ne sgt sge slt sle ugt uge ult ule")[predicate]

    @classmethod
    def is_reflexive(cls, predicate: Int64Like) -> Bool:
        """`applyCmpPredicateToEqualOperands`."""
        return cls._table("eq sle sge ule uge").contains(predicate)


def holds(predicate: Int, a: Word, b: Word) -> Bool:
    answers = [a.equals(b), ~a.equals(b)]
    for x, y in ((a.signed, b.signed), (a.unsigned, b.unsigned)):
        answers += [x < y, x <= y, x > y, x >= y]
    answer: Bool = pick(answers, predicate.simplified(), None)
    return answer


class CmpIOp(Elementwise):
    name = "arith.cmpi"
    stored = (Stored("predicate", "predicate", "CmpIPredicateAttr"),)
    predicate: Field[Int64] = attribute()
    lhs: Field[Value] = operand()
    rhs: Field[Value] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.type("lhs")
        lhs, rhs = fresh.value("lhs", type_), fresh.value("rhs", fresh.same_type("rhs", type_))
        predicate = Int64(fresh.option("predicate", len(Predicate)))
        return cls([fresh.same_type("result", type_.with_element_type(I1))], predicate=predicate, lhs=lhs, rhs=rhs)

    @classmethod
    def build(cls, predicate: Int64Like, lhs: Value, rhs: Value) -> Self:
        return cls([lhs.type.with_element_type(I1)], predicate=int64(predicate), lhs=lhs, rhs=rhs)

    @classmethod
    def read_attributes(cls, op: Reading) -> dict[str, Any]:
        return {"predicate": int64(op.number("predicate"))}

    def verify(self) -> None:
        lhs, rhs = self.lhs.type, self.rhs.type
        self.expect(int64(self.predicate).value.indexes(len(Predicate)), "needs a predicate")
        self.expect(is_integer_like(lhs), "needs an element type that it supports", lambda: lhs)
        self.expect(lhs == rhs, "needs operands of one type", lambda: f"{lhs} and {rhs}")
        self.expect(self.type == lhs.with_element_type(I1), "needs a result of i1 in its operands' shape")

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        a, b = lanes
        return [Lane(Word.of_bool(holds(int64(self.predicate).value, a.bits, b.bits)), a.poison | b.poison)]

    def print(self, printer: Printer) -> str:
        predicate = keyword(Predicate, int(self.predicate))
        return f"{self.name} {predicate}, {printer.names(self.operands)} : {self.lhs.type}"


class SelectOp(Elementwise):
    name = "arith.select"
    takes = Takes.VALUES
    admits_memrefs = True
    condition: Field[Value] = operand()
    true_value: Field[Value] = operand()
    false_value: Field[Value] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.result_type()
        arms = {name: fresh.value(name, fresh.same_type(name, type_)) for name in ("true_value", "false_value")}
        return cls([type_], condition=fresh.value("condition", fresh.type("condition", I1.element)), **arms)

    @classmethod
    def build(cls, condition: Value, true_value: Value, false_value: Value) -> Self:
        return cls([true_value.type], condition=condition, true_value=true_value, false_value=false_value)

    def verify(self) -> None:
        condition, result = self.condition.type, self.type
        same = (self.true_value.type == result) & (self.false_value.type == result)
        self.expect(same, "needs arms of its result's type")
        fits = (condition == I1) | (~result.is_memref & (condition == evolve(result, element=I1.element, name="")))
        self.expect(fits, "needs a condition of i1, or of i1 in its result's shape", lambda: condition)

    def execute(self, run: Execution) -> list[Tensor]:
        condition, a, b = (run[value] for value in self.operands)
        if self.type.is_memref:
            return [self._chosen_memref(condition.only, a, b)]
        scalar = self.condition.type.is_scalar
        shape = common_shape(self, run, [a.shape, b.shape])
        with only_if(~scalar):
            common_shape(self, run, [shape, condition.shape])

        def at(position: Position) -> Lane:
            test = ite(scalar, condition.only, condition.at(position))
            chosen = ite(test.bits.equals(0), b.at(position), a.at(position))
            return Lane(chosen.bits, test.poison | chosen.poison)

        return [Tensor(shape, at)]

    @staticmethod
    def _chosen_memref(test: Lane, a: Tensor, b: Tensor) -> Tensor:
        """It is taken whole, so the two may differ in shape."""
        chosen = ite(test.bits.equals(0), b, a)

        def at(position: Position) -> Lane:
            lane = chosen.at(position)
            return Lane(lane.bits, test.poison | lane.poison)

        return Tensor(chosen.shape, at, is_poison=test.poison | chosen.is_poison)

    def print(self, printer: Printer) -> str:
        condition = "" if self.condition.type.is_scalar else f"{self.condition.type}, "
        return f"{self.name} {printer.names(self.operands)} : {condition}{self.type}"

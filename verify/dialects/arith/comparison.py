"""`arith.cmpi` and `arith.select`."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from verify.asm.printer import Printer
from verify.base.small_vector import pick
from verify.dialects.arith.elementwise import Elementwise
from verify.ir.types import I1
from verify.semantics.execution import Execution, Takes
from verify.semantics.memrefs import MemRef
from verify.semantics.pointwise import common_shape
from verify.semantics.tensors import Lane, Position, Tensor
from verify.smt.terms.values import Bool, Int, ite, only_if
from verify.smt.terms.words import Word


def holds(predicate: Int, a: Word, b: Word) -> Bool:
    answers = [a.equals(b), ~a.equals(b)]
    for x, y in ((a.signed, b.signed), (a.unsigned, b.unsigned)):
        answers += [x < y, x <= y, x > y, x >= y]
    answer: Bool = pick(answers, predicate.simplified(), None)
    return answer


class CmpIOp(Elementwise):
    """Compares two integers by its predicate."""

    name = "arith.cmpi"

    def compute(self, *lanes: Lane) -> Sequence[Lane]:
        a, b = lanes
        return [Lane(Word.of_bool(holds(self.predicate.value, a.bits, b.bits)), a.poison | b.poison)]

    def print(self, printer: Printer) -> str:
        predicate = self.keyword("predicate")
        return f"{self.name} {predicate}, {printer.names(self.operands)} : {self.lhs.type}"


class SelectOp(Elementwise):
    """Picks one of two values, whole or lane by lane. Poison in the one that it does not pick does no harm."""

    name, aliases_tensors = "arith.select", True
    takes = Takes.VALUES

    def verify(self) -> None:
        condition, result = self.condition.type, self.type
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
        if isinstance(chosen, MemRef):
            return evolve(chosen, is_poison=test.poison | chosen.is_poison)

        def at(position: Position) -> Lane:
            lane = chosen.at(position)
            return Lane(lane.bits, test.poison | lane.poison)

        return Tensor(chosen.shape, at, is_poison=test.poison | chosen.is_poison)

    def print(self, printer: Printer) -> str:
        condition = "" if self.condition.type.is_scalar else f"{self.condition.type}, "
        return f"{self.name} {printer.names(self.operands)} : {condition}{self.type}"

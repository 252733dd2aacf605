"""`affine.apply`, `affine.min` and `affine.max`, with any map."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Self

from verify.base.context import ir_context
from verify.base.int64 import INT64_MAX, INT64_MIN, overflows
from verify.base.small_vector import SmallVector
from verify.ir.expressions import Expression, Leaf, Map, applied
from verify.ir.operation import Field, Operation, attribute, operand
from verify.ir.reading import Reading
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Tensor
from verify.smt.terms.values import Int
from verify.smt.terms.words import Word


def _number(run: Execution, lane: Lane) -> Int:
    # What the source computes is poison unless it fits, and so needs no modulus.
    return lane.bits.raw.max(INT64_MIN).min(INT64_MAX) if run.is_source else lane.bits.signed


def _evaluate(run: Execution, expression: Expression, operands: Sequence[Lane]) -> Lane:
    if isinstance(expression, Leaf):
        return Lane(Word.of(64, expression.number)) if expression.is_constant else operands[expression.number]
    a, b = (_evaluate(run, part, operands) for part in (expression.lhs, expression.rhs))
    if expression.operator not in "+*":
        run.undefined_if(b.poison | (_number(run, b) <= 0), "a divisor is poison or not positive")
        return Lane(Word.of(64, applied(expression.operator, _number(run, a), _number(run, b).max(1))), a.poison)
    exact = applied(expression.operator, a.bits.raw, b.bits.raw)
    overflow = overflows(exact) & run.is_source
    if not overflow.is_constant or overflow:
        ir_context().bounds["affine maps"] = "overflow is poison in the source, and wraps in the target"
    return Lane(Word.of(64, exact), a.poison | b.poison | overflow)


class MapOp(Operation):
    name, is_only_read, read_as = "affine.apply", True, ("affine.apply", "affine.min", "affine.max")
    inputs: Field[SmallVector[Value]] = operand()
    map: Field[Map] = attribute()
    takes_largest: Field[bool] = attribute()

    @classmethod
    def read(cls, op: Reading) -> Self:
        return cls(op.result_types, inputs=op.operands, map=op.maps("map")[0], takes_largest=op.name == "affine.max")

    def execute(self, run: Execution) -> list[Tensor]:
        read = (run[value].only for value in self.inputs)
        operands = [Lane(Word.of(64, lane.bits.signed), lane.poison) for lane in read]

        def chosen(a: Lane, b: Lane) -> Lane:
            extreme = (Int.max if self.takes_largest else Int.min)(_number(run, a), _number(run, b))
            return Lane(Word.of(64, extreme), a.poison | b.poison)

        return [Tensor.scalar(reduce(chosen, [_evaluate(run, result, operands) for result in self.map.results]))]

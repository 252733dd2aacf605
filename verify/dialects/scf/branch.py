"""`scf.if`."""

from __future__ import annotations

from typing import Self

from verify.ir.blocks import Block
from verify.ir.function import in_function
from verify.ir.operation import Field, Operation, Takes, operand, region
from verify.ir.reading import Reading
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Tensor
from verify.smt.terms.values import ite, only_if


class IfOp(Operation):
    name, is_only_read = "scf.if", True
    takes = Takes.VALUES
    condition: Field[Value] = operand()
    then: Field[Block] = region()
    otherwise: Field[Block] = region()

    @classmethod
    def read(cls, op: Reading) -> Self:
        return cls(op.result_types, condition=op.operands[0], then=op.block(0), otherwise=op.block(1))

    def execute(self, run: Execution) -> list[Tensor]:
        lane = run[self.condition].only
        run.undefined_if(lane.poison, "a branch condition is poison")
        taken = ~lane.bits.equals(0)
        if taken.is_constant:
            return in_function(run).inline(self.then if taken else self.otherwise, [])
        with only_if(taken):
            then = in_function(run).inline(self.then, [])
        with only_if(~taken):
            otherwise = in_function(run).inline(self.otherwise, [])
        return [ite(taken, a, b) for a, b in zip(then, otherwise, strict=True)]

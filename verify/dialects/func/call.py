"""`func.call`."""

from __future__ import annotations

from typing import Self

from verify.base.small_vector import SmallVector
from verify.ir.blocks import Block
from verify.ir.function import in_function
from verify.ir.operation import Field, Operation, Takes, attribute, operand
from verify.ir.reading import Reading
from verify.ir.values import Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Tensor


class CallOp(Operation):
    name, is_only_read = "func.call", True
    takes = Takes.VALUES
    arguments: Field[SmallVector[Value]] = operand()
    callee: Field[Block | str] = attribute()

    @classmethod
    def read(cls, op: Reading) -> Self:
        op.ignore("no_inline")
        return cls(op.result_types, arguments=op.operands, callee=op.callee("callee"))

    @property
    def has_effects(self) -> bool:
        return isinstance(self.callee, str)

    @property
    def reveals_nan_bits(self) -> bool:
        return self.has_effects

    def execute(self, run: Execution) -> list[Tensor]:
        if isinstance(self.callee, str):
            return in_function(run).call(self.callee, list(self.arguments), [value.type for value in self.results])
        return in_function(run).inline(self.callee, [run[value] for value in self.arguments])

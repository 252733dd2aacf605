"""`tensor.reshape`."""

from __future__ import annotations

from verify.asm.printer import Printer, types_of
from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.int64 import INT64_MAX
from verify.definition.draft import Draft
from verify.dialects.tensor.base import TensorOp
from verify.ir.attributes import has_as_many_elements
from verify.semantics.execution import Execution
from verify.semantics.tensors import Position, Shape, Tensor
from verify.smt.terms.dag import EXPANSION_LIMIT
from verify.smt.terms.values import Int, all_of, given, integer, is_provable
from verify.symbolic.source import Fresh


def _longest(length: Int, least: int) -> int:
    """A new op may exceed the bound on rank, but may not rule an input out."""
    for limit in range(least, EXPANSION_LIMIT + 1):
        if is_provable(length <= limit):
            return limit
    raise Unsupported("a new tensor.reshape whose rank has no small bound")


class ReshapeOp(TensorOp):
    """The same elements in row-major order, in a shape that is read from a tensor."""

    name, aliases_tensors = "tensor.reshape", True
    same_element = ("result", "source")

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        ir_context().bound_rank(draft.result.dims.length)

    def state_preferences(self, fresh: Fresh) -> None:
        fresh.prefer("types", self.source.type != self.type)

    def verify(self) -> None:
        source, shape, result = self.source.type, self.shape.type, self.type
        same_count = has_as_many_elements(source, result)
        self.expect(same_count, "needs to keep the number of elements", lambda: f"{source} to {result}")
        counted = result.is_unranked_tensor | (shape.dims.at(0).value == result.dims.length)
        self.expect(counted, "needs a size for each axis", lambda: f"{shape} for {result}")

    def execute(self, run: Execution) -> list[Tensor]:
        source, row, limit = run[self.source], run[self.shape], ir_context().max_rank
        # The row's length is a rank, and is bounded like one.
        if not ir_context().has_open_types and row.shape.size(0).is_constant:
            limit = row.shape.size(0).concrete()
        elif run.is_source:
            ir_context().note_rank_bound()
            given(row.shape.size(0) <= limit)
        else:
            ir_context().note_rank_bound()
            limit = _longest(row.shape.size(0), limit)
        rank = row.shape.size(0).min(limit)
        lanes = [row.at(Position(offset=integer(axis))) for axis in range(int(rank.term.high))]
        legal = all_of(
            (rank > axis).implies(~lane.poison & lane.bits.signed.indexes(INT64_MAX + 1))
            for axis, lane in enumerate(lanes)
        )
        shape = Shape.of([lane.bits.signed.max(0) for lane in lanes], rank)
        fits = legal & shape.fits(self.type) & (shape.count == source.shape.count)
        run.undefined_if(~fits, "a tensor.reshape does not fit")
        return [source.reshaped(shape)]

    def print(self, printer: Printer) -> str:
        operands = [self.source, self.shape]
        source, shape = map(printer.name, operands)
        return f"{self.name} {source}({shape}) : ({types_of(operands)}) -> {self.type}"

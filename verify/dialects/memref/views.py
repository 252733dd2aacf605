"""What the ops that give another view of a buffer share."""

from __future__ import annotations

from collections.abc import Sequence

from verify.base.int64 import overflows
from verify.dialects.memref.base import MemRefOp
from verify.semantics.execution import Execution
from verify.semantics.memrefs import Embedding, MemRef
from verify.smt.terms.values import Int, all_of, any_of


class View(MemRefOp):
    """The executor holds its result to the sizes and the layout that its type states."""

    same_element = ("result", "source")

    def check_meaning(self) -> None:
        self.refuse_layouts_without_strides()

    def verify(self) -> None:
        self.expect_one_memory_space(self.source.type, self.type)


def view_within(
    run: Execution, source: MemRef, sizes: Sequence[Int], offset: Int, strides: Sequence[Int], embedding: Embedding
) -> MemRef:
    """Of some of the elements of `source`."""
    if run.is_source:
        # No buffer is that large. Saying so here spares a proof from deriving it through products.
        steps_overflow = any_of((size > 1) & overflows(stride) for size, stride in zip(sizes, strides, strict=True))
        has_elements = all_of(size > 0 for size in sizes)
        run.undefined_if(has_elements & (overflows(offset) | steps_overflow), "a buffer is larger than any can be")
    return source.viewed(sizes, offset, strides, embedding)

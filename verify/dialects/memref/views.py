"""What the ops that give another view of a buffer share."""

from __future__ import annotations

from typing import ClassVar

from verify.dialects.memref.base import MemRefOp


class View(MemRefOp):
    """The executor holds its result to the sizes and the layout that its type states."""

    same_element: ClassVar[tuple[str, ...]] = ("result", "source")

    def check_meaning(self) -> None:
        self.refuse_layouts_without_strides()

    def verify(self) -> None:
        self.expect_one_memory_space(self.source.type, self.type)

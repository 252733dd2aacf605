"""What the ops on buffers share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.definition.draft import RESULT, Draft
from verify.dialects.core import CoreOp
from verify.ir.type_sets import CONTAINERS
from verify.ir.types import Type
from verify.semantics.execution import Takes


class MemRefOp(CoreOp):
    """Its lists are as long as some rank."""

    takes = Takes.VALUES
    has_low_ranks = lists_hold_scalars = True
    renamed: ClassVar[Mapping[str, str]] = {"src": "source", "in": "source", "input": "source", "bodyRegion": "body"}

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        """A type has an unknown layout only once it is known to be a ranked memref."""
        stated = draft.fresh.given_type
        if stated is not None and not stated.container.is_constant:
            ir_context().note_bound("layouts", "the identity, where another dialect's op takes the memref")
        for name, types in cls.ods.typing.types.items():
            if types.containers == {"memref", "unranked_memref"} and not (name == RESULT and stated is not None):
                container = draft.fresh.choice(f"{name}.ranked", ["memref", "unranked_memref"])
                draft.type(name, container=CONTAINERS[container])

    def expect_one_memory_space(self, a: Type, b: Type) -> None:
        self.expect(a.encoding == b.encoding, "needs one memory space", lambda: f"{a} and {b}")

    def expect_identity_layouts(self, *types: Type) -> None:
        self.expect(all(each.layout is None for each in types), "needs the identity layout")

    def refuse_layouts_without_strides(self) -> None:
        for value in (*(value for _, value in self.operand_uses()), *self.results):
            if value.type.layout and not value.type.layout.is_strided:
                raise Unsupported(f"{self.name} on the layout {value.type.layout}")

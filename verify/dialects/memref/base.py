"""What the ops on buffers share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar, Self

from attrs import frozen

from verify.base.errors import Unsupported
from verify.base.int64 import Int64
from verify.base.restrictions import Restriction
from verify.definition.draft import RESULT, Draft
from verify.dialects.core import CoreOp
from verify.ir.attributes import Attribute
from verify.ir.elements import Family
from verify.ir.ssa import Part, Value
from verify.ir.type_sets import CONTAINERS
from verify.ir.types import Type
from verify.semantics.execution import Takes
from verify.smt.terms.values import Bool, all_of, any_of
from verify.symbolic.source import Fresh

_KNOWN_ELEMENTS = Restriction("memrefs", "not of opaque types", "which opaque types a memref can hold has no model")


def is_power_of_two(number: Int64) -> Bool:
    return any_of(number == 1 << exponent for exponent in range(63))


@frozen(eq=False)
class Global:
    """A `memref.global`, as the reader of a function finds it."""

    name: str
    constant: Attribute | None
    """Its elements, if no one may write them. Otherwise it may hold anything when the function starts."""
    digest: int = 0
    """Of those elements. The two sides may give one name to different constants."""
    alignment: int = 1


class MemRefOp(CoreOp):
    """Its lists are as long as some rank."""

    takes = Takes.VALUES
    has_low_ranks = lists_hold_scalars = True
    renamed: ClassVar[Mapping[str, str]] = {"src": "source", "in": "source", "input": "source", "bodyRegion": "body"}

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        """Its verifier forks on whether a memref is ranked anyway, and the formulas are lighter if that comes first."""
        stated = draft.fresh.given_type
        for name, types in cls.ods.typing.types.items():
            if types.containers == {"memref", "unranked_memref"} and not (name == RESULT and stated is not None):
                container = draft.fresh.choice(f"{name}.ranked", ["memref", "unranked_memref"])
                draft.type(name, container=CONTAINERS[container])

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        op = super().arbitrary(fresh)
        for type_ in op.single_types():
            _KNOWN_ELEMENTS.impose(~(type_.is_memref & type_.element.has_family(Family.OPAQUE)))
        return op

    def single_types(self) -> list[Type]:
        """Of its results, and of its operands that are in no list."""
        return [each.type for each in (*self.parts(Part.OPERAND), *self.results) if isinstance(each, Value)]

    def expect_one_memory_space(self, a: Type, b: Type) -> None:
        self.expect(a.encoding == b.encoding, "needs one memory space", lambda: f"{a} and {b}")

    def expect_identity_layouts(self, *types: Type) -> None:
        self.expect(all_of(each.has_identity_layout for each in types), "needs the identity layout")

    def refuse_layouts_without_strides(self) -> None:
        for layout in (type_.possible_layout for type_ in self.single_types()):
            if layout and not layout.is_strided:
                raise Unsupported(f"{self.name} on the layout {layout}")

"""What the ops that read or write a tensor or a memref share."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import ClassVar

from verify.base.restrictions import Restriction
from verify.base.small_vector import SmallVector
from verify.definition.draft import Draft
from verify.dialects.vector.base import Point, VectorOp, either, lane_at, restrict
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.semantics import accesses
from verify.semantics.accesses import Reach
from verify.semantics.effects import Effects
from verify.semantics.execution import Execution, Takes
from verify.semantics.tensors import Lane, Position, Tensor
from verify.smt.terms.values import Bool, Int

_ONE_ELEMENT = Restriction(
    "vectors in tensors and memrefs",
    "with the element type of those",
    "an access in another element type has no model",
)
_NOT_OPAQUE = Restriction(
    "memrefs of vector ops", "not of opaque types", "no opaque type is known that both a memref and a vector hold"
)


class Access(VectorOp):
    """It has a `base`, and in `indices` a place in that. Each says which of its lanes go where, with a `Reach`."""

    takes = Takes.VALUES
    renamed: ClassVar[Mapping[str, str]] = {"source": "base", "vector": "value_to_store"}
    writes: ClassVar[bool] = False

    @property
    def effects(self) -> Effects:
        return Effects.NONE if not self.base.type.is_memref else Effects.WRITES if self.writes else Effects.READS

    @property
    def vector_type(self) -> Type:
        type_: Type = self.value_to_store.type if self.writes else self.type
        return type_

    @property
    def start(self) -> SmallVector[Value]:
        indices: SmallVector[Value] = self.indices
        return indices

    @property
    def gives_its_base(self) -> Bool:
        """Of an op that writes."""
        base: Type = self.base.type
        return base.is_tensor & (self.type == base) if self.results else base.is_memref

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        base = draft.type("base")
        draft.lengths["offsets" if "offsets" in cls.signature else "indices"] = base.dims.length
        if cls.writes and cls.ods.newest.results:
            draft.result_types = [base] if base.is_tensor else []

    def verify(self) -> None:
        base = self.base.type
        self.expect(base.is_ranked_tensor | base.is_ranked_memref, "needs a ranked tensor or memref", lambda: base)
        self.expect(base.dims.length == self.start.length, "needs an index for each axis")
        base.element_type.restrict_nesting()
        restrict(_NOT_OPAQUE, base.is_tensor | ~base.element.is_opaque)
        self.check_meaning()

    def check_meaning(self) -> None:
        base = self.base.type
        restrict(_ONE_ELEMENT, base.element.equals(self.vector_type.element))

    def located(self, run: Execution) -> tuple[list[Int], list[Int]]:
        """The sizes of its base, and the place there that its indices give."""
        rank = len(self.base.type.dims)
        base = run.memref(self.base) if self.base.type.is_memref else run[self.base]
        return [base.shape.size(axis) for axis in range(rank)], list(map(run.index, self.start))

    def reader(self, run: Execution, reach: Reach) -> Callable[[Point], Lane]:
        """The element that each active lane reads."""
        if self.base.type.is_memref:
            gathered = accesses.gather(run, run.memref(self.base), reach)
            return lambda lane: lane_at(gathered, lane)
        base = run[self.base]
        return lambda lane: lane_at(base, reach.place(lane)[1])

    def write(self, run: Execution, reach: Reach, values: Callable[[Point], Lane]) -> list[Tensor]:
        """Its results, once each active lane is written."""
        if self.base.type.is_memref:
            tensor = Tensor(reach.shape, lambda position: values(position.coordinates_in(reach.shape)))
            accesses.scatter(run, run.memref(self.base), tensor, reach)
            return []
        base, rank, inverse = run[self.base], len(self.base.type.dims), reach.inverse
        assert inverse is not None

        def at(position: Position) -> Lane:
            is_written, lane = inverse(position.coordinates_in(base.shape)[:rank])
            return either(is_written, lambda: values(lane), lambda: base.at(position))

        return [Tensor(base.shape, at) for _ in self.results]

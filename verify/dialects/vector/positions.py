"""Ops that read or replace the part of a vector at one position."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from verify.base.context import ir_context
from verify.base.releases import UP_TO_22, release_in, up_to
from verify.definition.draft import Draft
from verify.definition.fields import MixedList
from verify.dialects.vector.axes import UNIT, axes_of, lengths_of, same_axes, same_sizes
from verify.dialects.vector.base import Point, VectorOp, either, lane_at, poison_lane, vector_of
from verify.ir.types import Type
from verify.semantics.execution import Execution
from verify.semantics.tensors import ZERO, Lane, Tensor
from verify.smt.terms.values import FALSE, Bool, Int, all_of, any_of

POISON_INDEX = -1


class _AtPosition(VectorOp):
    """Its position has a coordinate for some leading axes of a vector."""

    def located(self, run: Execution, whole: Type) -> tuple[list[Int], Bool]:
        """The coordinates, and whether they ask for poison."""
        raise NotImplementedError

    def note_bounds(self, run: Execution, place: Point, whole: Type, lowest: int = 0) -> None:
        pairs = zip(place, lengths_of(whole), strict=False)
        inside = all_of((index >= lowest) & (index < length) for index, length in pairs)
        run.undefined_if(~inside, f"{self.name} is out of bounds")


class _Extracting(_AtPosition):
    renamed: ClassVar[Mapping[str, str]] = {"vector": "source", "source": "source"}

    def execute(self, run: Execution) -> list[Tensor]:
        source, rank = run[self.source], len(self.source.type.dims)
        place, is_poison = self.located(run, self.source.type)

        def lane(point: Point) -> Lane:
            # A scalar and a vector of one element may stand for each other.
            whole = [*place, *point, ZERO][:rank]
            return either(is_poison, lambda: poison_lane(self.type), lambda: lane_at(source, whole))

        return [vector_of(self.type, lane)]


class _Inserting(_AtPosition):
    renamed: ClassVar[Mapping[str, str]] = {"source": "value_to_store"}

    def execute(self, run: Execution) -> list[Tensor]:
        part, dest = run[self.value_to_store], run[self.dest]
        place, is_poison = self.located(run, self.type)
        self.match_lengths(run, axes_of(self.value_to_store.type), axes_of(self.type)[len(place) :])

        def lane(point: Point) -> Lane:
            here = all_of(a == b for a, b in zip(point, place, strict=False))
            own = either(here, lambda: lane_at(part, point[len(place) :]), lambda: lane_at(dest, point))
            return Lane(own.bits, own.poison | is_poison, own.origin)

        return [vector_of(self.type, lane)]


class _WithMixedPosition(_AtPosition):
    position = MixedList("dynamic_position", "static_position")

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        super().sketch(draft)
        ir_context().note_rank_bound()
        draft.lengths["position"] = draft.fresh.length("position", ir_context().max_rank)

    def verify_position(self, whole: Type, part: Type) -> None:
        self.restrict_to_scalar_or_vector(part)
        is_scalar_like = part.is_vector & (part.dims.length == 0)
        self.expect(release_in(up_to(20)) | ~is_scalar_like, "needs a scalar in the place of a vector of rank 0")
        self.expect(self.position.length <= len(whole.dims), "needs no more coordinates than its vector has axes")
        for entry, axis in zip(self.position, axes_of(whole), strict=False):
            index = entry.literal.value
            is_legal = index.indexes(axis.size) | ((index == POISON_INDEX) & ~release_in(19))
            self.expect(entry.is_literal.implies(is_legal), "needs a position inside its vector", lambda: whole)

    def located(self, run: Execution, whole: Type) -> tuple[list[Int], Bool]:
        place = [run.index(entry) for entry in self.position]
        self.note_bounds(run, place, whole, lowest=POISON_INDEX)
        return place, any_of(index == POISON_INDEX for index in place)


class ExtractOp(_WithMixedPosition, _Extracting):
    """The scalar or the vector at a position."""

    name = "vector.extract"
    same_element = ("result", "source")

    def verify(self) -> None:
        self.verify_position(self.source.type, self.type)
        rest, own = axes_of(self.source.type)[len(self.position) :], axes_of(self.type)
        if self.type.is_scalar:
            fits = (same_sizes(rest, [UNIT]) & release_in(UP_TO_22)) | (not rest)
        else:
            fits = same_axes(rest, own) if rest else same_sizes(own, [UNIT]) & release_in(UP_TO_22)
        self.expect(fits, "needs a result with the axes that are left", lambda: self.type)


class InsertOp(_WithMixedPosition, _Inserting):
    """A copy of a vector, with the scalar or the vector at a position replaced."""

    name = "vector.insert"
    same_element = ("result", "value_to_store")

    def check_meaning(self) -> None:
        self.restrict_to_scalar_or_vector(self.value_to_store.type)

    def verify(self) -> None:
        part = self.value_to_store.type
        self.verify_position(self.type, part)
        self.expect(self.position.length + part.dims.length == self.type.dims.length, "needs a value of the rank left")


class _WithOnePosition(_AtPosition):
    def verify_position(self, whole: Type) -> None:
        self.expect(whole.dims.length == int(self.position is not None), "needs a position for its one axis, if any")

    def located(self, run: Execution, whole: Type) -> tuple[list[Int], Bool]:
        # As in LLVM, the position has no sign.
        place = [] if self.position is None else [run[self.position].only.bits.like(run.index(self.position)).unsigned]
        self.note_bounds(run, place, whole)
        return place, FALSE


class ExtractElementOp(_WithOnePosition, _Extracting):
    """One lane of a vector of rank 0 or 1."""

    name = "vector.extractelement"

    def verify(self) -> None:
        self.verify_position(self.source.type)


class InsertElementOp(_WithOnePosition, _Inserting):
    """A copy of a vector of rank 0 or 1, with one lane replaced."""

    name = "vector.insertelement"

    def verify(self) -> None:
        self.verify_position(self.type)

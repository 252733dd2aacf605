"""`affine.delinearize_index` and `affine.linearize_index`: between a row-major offset and its coordinates."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from attrs import evolve

from verify.base.context import ir_context
from verify.base.faults import require
from verify.base.int64 import INT64_MAX, INT64_MIN, is_dynamic, overflows
from verify.base.releases import MAIN, release_in
from verify.definition.attribute_values import MAX_ENTRIES
from verify.definition.draft import Draft
from verify.definition.fields import MixedList, Parts
from verify.dialects.affine.maps import index_lane, poisoning_overflow
from verify.dialects.core import CoreOp
from verify.ir.mixed import mixed_list
from verify.ir.types import INDEX, Type
from verify.semantics.execution import Execution
from verify.semantics.tensors import ONE, ZERO, Lane, Shape, Tensor
from verify.smt.terms.digits import from_digits, to_digits
from verify.smt.terms.values import FALSE, Bool, Int, all_of, any_of, integer
from verify.smt.terms.words import Word


class _Basis(MixedList):
    """Release 19 has only values in it."""

    def read(self, parts: Parts) -> Any:
        return mixed_list(parts.operands["basis"]) if "basis" in parts.operands else super().read(parts)


def _sketch_basis(draft: Draft) -> int:
    """Gives the number of coordinates."""
    ir_context().note_bound("operands", f"up to {MAX_ENTRIES} in a list")
    coordinates = draft.fresh.choice("coordinates", [*range(2, MAX_ENTRIES + 1), 1, 0])
    has_outer_bound = not coordinates or ~draft.fresh.flag("lacks_outer_bound")
    draft.lengths["basis"] = integer(coordinates if has_outer_bound else coordinates - 1)
    return coordinates


class DelinearizeIndexOp(CoreOp):
    """The coordinates of an offset. They are poison if the first is beyond the outer bound."""

    name = "affine.delinearize_index"
    basis = _Basis("dynamic_basis", "static_basis", "basis")

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.result_types = [INDEX] * _sketch_basis(draft)
        basis = draft.fresh.mixed_list("basis", draft.lengths["basis"])
        draft.fields["basis"] = basis.map(lambda entry: evolve(entry, is_literal=entry.is_literal & ~release_in(19)))

    @classmethod
    def inferred_types(cls, fields: Mapping[str, Any]) -> list[Type]:
        """The basis is taken to have an outer bound."""
        return [INDEX] * len(fields["basis"])

    def verify(self) -> None:
        extra = len(self.results) - self.basis.length
        self.expect((extra == 0) | (extra == 1), "needs a result for each entry of its basis, and at most one more")
        require(~release_in(MAIN) | bool(self.results), f"the verifier of {self.name} needs a result")
        is_positive = self.basis.all(lambda entry: is_dynamic(entry.static) | (entry.static > 0))
        self.expect(is_positive, "needs a basis that is positive")
        has_only_values = self.basis.all(lambda entry: ~entry.is_literal) & (extra == 0) & ~self.basis.empty
        self.expect(~release_in(19) | has_only_values, "needs a value in its basis for each result")

    def execute(self, run: Execution) -> list[Tensor]:
        if not self.results:
            return []
        offset, basis = run[self.linear_index].only, [run.index(entry) for entry in self.basis]
        run.undefined_if(any_of(size <= 0 for size in basis), "a basis is not positive")
        sizes = [size.max(1) for size in basis]
        run.undefined_if(Shape.of(sizes).count > INT64_MAX, "the product of a basis overflows")
        has_outer_bound = len(basis) == len(self.results)
        coordinates = to_digits(offset.bits.signed, sizes[1:] if has_outer_bound else sizes)
        # A negative offset is defined. But a bound of 1 is there so that the first coordinate can be dropped.
        outside = (coordinates[0] >= sizes[0]) | ((sizes[0] == 1) & (coordinates[0] < 0)) if has_outer_bound else FALSE
        return [Tensor.scalar(Lane(Word.of(64, each), offset.poison | outside)) for each in coordinates]


def _may_overflow(coordinates: Sequence[Int], sizes: Sequence[Int]) -> Bool:
    """A lowering multiplies each coordinate by its stride, and adds those up in any order."""
    strides = [ONE]
    for size in reversed(sizes):
        strides.insert(0, strides[0] * size)
    terms = [coordinate * stride for coordinate, stride in zip(coordinates, strides, strict=True)]
    most, least = sum((term.max(0) for term in terms), ZERO), sum((term.min(0) for term in terms), ZERO)
    return (most > INT64_MAX) | (least < INT64_MIN) | any_of(map(overflows, strides))


class LinearizeIndexOp(CoreOp):
    """The offset of some coordinates. With `disjoint`, it is poison unless each is within its entry of the basis."""

    name = "affine.linearize_index"
    basis = MixedList("dynamic_basis", "static_basis")

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.lengths["multi_index"] = integer(_sketch_basis(draft))

    def verify(self) -> None:
        extra = self.multi_index.length - self.basis.length
        self.expect((extra == 0) | (extra == 1), "needs an index for each entry of its basis, and at most one more")

    def execute(self, run: Execution) -> list[Tensor]:
        indices, basis = [run[value].only for value in self.multi_index], [index_lane(run, each) for each in self.basis]
        if not indices:
            return [Tensor.scalar(Lane(Word.of(64, 0)))]
        outer, inner = (basis[:1], basis[1:]) if len(basis) == len(indices) else ([], basis)
        coordinates, sizes = ([lane.bits.signed for lane in lanes] for lanes in (indices, inner))
        offset = from_digits(coordinates, sizes)
        poison = any_of(lane.poison for lane in (*indices, *inner))
        poison |= poisoning_overflow(run, overflows(offset) | _may_overflow(coordinates, sizes))
        poison |= self.disjoint & ~all_of(map(Int.indexes, coordinates[1:], sizes))
        for bound in outer:
            is_beyond = bound.poison | (coordinates[0] >= bound.bits.signed)
            poison |= self.disjoint & (is_beyond | (bound.bits.signed < 0))
            if (breaks_hint := ~self.disjoint & is_beyond & run.is_source).is_possible:
                # MLIR both relies on such a bound, and makes one out of an inner entry that promised nothing.
                ir_context().note_bound("outer bounds", "without `disjoint`, they bind only the source")
                poison |= breaks_hint
        return [Tensor.scalar(Lane(Word.of(64, offset), poison))]

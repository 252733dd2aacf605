"""`memref.subview` and `memref.transpose`."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial, reduce
from itertools import combinations
from typing import Any

from attrs import evolve

from verify.asm.printer import Printer
from verify.base.int64 import Int64, is_dynamic
from verify.base.small_vector import SmallVector, count, pick
from verify.definition.draft import Draft
from verify.dialects.memref.views import View
from verify.dialects.tensor.slice_checks import statics_of
from verify.dialects.tensor.slices import Slice
from verify.ir.layouts import Layout, are_same_layouts, static_product, static_sum
from verify.ir.types import MemRefType, Type, cast
from verify.semantics.execution import Execution
from verify.semantics.memrefs import Embedding
from verify.semantics.strides import Coordinates, distance_of
from verify.semantics.tensors import ZERO, Tensor
from verify.smt.terms.values import FALSE, TRUE, Bool, all_of, any_of, boolean, ite


def _sliced_layout(whole: Type, fields: Mapping[str, Any]) -> Layout:
    """With every axis kept."""
    layout = whole.strided_layout
    shifts = map(static_product, statics_of(fields["offsets"]), layout.strides)
    strides = map(static_product, statics_of(fields["strides"]), layout.strides)
    return Layout(reduce(static_sum, shifts, layout.offset), SmallVector(strides))


def _without(entries: SmallVector[Int64], dropped: tuple[int, ...]) -> list[Int64]:
    return [entry for axis, entry in enumerate(entries) if axis not in dropped]


class SubViewOp(Slice, View):
    """A view of a window of offsets, sizes and strides. It may leave out axes whose size is the literal 1."""

    name, whole_name = "memref.subview", "source"

    @classmethod
    def inferred_types(cls, fields: Mapping[str, Any]) -> list[Type]:
        whole = cast(MemRefType, fields["source"].type)
        return [evolve(whole, dims=statics_of(fields["sizes"]), layout=_sliced_layout(whole, fields), name="")]

    @property
    def slice_type(self) -> Type:
        return self.type

    def _leaves_the_sizes(self, dropped: tuple[int, ...]) -> Bool:
        sizes = statics_of(self.sizes)
        return all_of(sizes.at(axis) == 1 for axis in dropped) & (self.type.dims == _without(sizes, dropped))

    def _leaves_the_strides(self, dropped: tuple[int, ...]) -> Bool:
        strides = _sliced_layout(self.source.type, self.fields).strides
        return self.type.strided_layout.strides == _without(strides, dropped)

    @property
    def _ways(self) -> list[tuple[int, ...]]:
        """To leave out as many axes as it does."""
        rank = len(self.sizes)
        return list(combinations(range(rank), max(rank - len(self.type.dims), 0)))

    @property
    def dropped_axes(self) -> SmallVector[Bool]:
        """The first axes without which the sizes, and if possible the strides, are those of its type."""
        axes, ways = range(len(self.sizes)), self._ways
        fitting = [(way, self._leaves_the_sizes(way)) for way in ways if len(ways) > 1]
        exact = [(way, fits & self._leaves_the_strides(way)) for way, fits in fitting if fits.is_possible]
        dropped = [boolean(axis in ways[0]) for axis in axes]
        for way, is_it in reversed([*exact, *fitting]):
            dropped = [ite(is_it, boolean(axis in way), dropped[axis]) for axis in axes]
        return SmallVector(dropped)

    def _dropped_by_counting(self, strides: list[Int64]) -> list[Bool]:
        """As MLIR's verifier finds them: a unit axis goes while its stride is more frequent than in the result."""
        units = [size == 1 for size in statics_of(self.sizes)]
        kept, dropped = list(self.type.strided_layout.strides), list[Bool]()
        for stride, is_unit in zip(strides, units, strict=True):
            gone = [*dropped, *[FALSE] * len(strides)]
            left = count(~is_gone & (own == stride) for own, is_gone in zip(strides, gone, strict=False))
            dropped.append(is_unit & (left > count(own == stride for own in kept)))
        return list(map(partial(ite, count(units) == len(strides) - len(kept)), units, dropped))

    def verify(self) -> None:
        super().verify()
        self.expect_one_memory_space(self.source.type, self.type)
        expected, ways = _sliced_layout(self.source.type, self.fields), self._ways
        self.expect(expected.offset == self.type.strided_layout.offset, "needs a type with its offset")
        dropped = self._dropped_by_counting(list(expected.strides)) if len(ways) > 1 else []
        has_strides = any_of(
            all_of(is_gone == (axis in way) for axis, is_gone in enumerate(dropped)) & self._leaves_the_strides(way)
            for way in ways
        )
        self.expect(has_strides, "needs a type with its strides", lambda: self.type)

    def execute(self, run: Execution) -> list[Tensor]:
        source, rank = run.memref(self.source), len(self.type.dims)
        window, whole = self.window(run, source.shape), source.strides

        def inverse(coordinates: Coordinates) -> tuple[Bool, Coordinates]:
            inside, place = window.in_slice(coordinates, source.shape.rank)
            return inside, place[:rank]

        strides = window.reduced([step * stride for step, stride in zip(window.strides, whole, strict=False)])
        offset = source.offset + distance_of(window.offsets, whole)
        embedding = Embedding(window.in_whole, inverse, window.repeats)
        return [source.viewed(window.reduced(window.sizes)[:rank], offset, strides[:rank], embedding)]

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.source)}{self.lists_text(printer)} : {self.source.type} to {self.type}"


class TransposeOp(View):
    """A view with the axes in another order."""

    name = "memref.transpose"

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        rank = draft.type("source").dims.length
        draft.fields["permutation"] = draft.fresh.affine_map("permutation", rank, rank.concrete())

    def _permuted(self, entries: Any) -> list[Any]:
        return [pick(list(entries), result.dim, None) for result in self.permutation.results]

    def verify(self) -> None:
        source, map_ = self.source.type, self.permutation
        ranks = all_of(rank == source.dims.length for rank in (map_.num_dims.value, map_.results.length))
        self.expect(ranks & map_.is_projected_permutation, "needs a permutation of its source's axes")
        super().verify()
        layout = source.strided_layout
        expected = Layout(layout.offset, SmallVector(self._permuted(layout.strides)))
        self.expect(self.type.dims == self._permuted(source.dims), "needs a type with the permuted sizes")
        # MLIR compares the layouts as maps, and fails to see the identity in these.
        hides_identity = expected.strides.any(is_dynamic) | (source.dims.length == 1)
        is_implied = are_same_layouts(self.type.possible_layout, None)
        has_strides = self.type.strided_layout.has_numbers_of(expected) & ~(hides_identity & is_implied)
        self.expect(has_strides, "needs a type with the permuted strides", lambda: self.type)

    def execute(self, run: Execution) -> list[Tensor]:
        source, axes = run.memref(self.source), [result.dim for result in self.permutation.results]

        def place(coordinates: Coordinates) -> Coordinates:
            placed = [ZERO] * len(axes)
            for own, coordinate in zip(axes, coordinates, strict=True):
                placed = [ite(own == axis, coordinate, each) for axis, each in enumerate(placed)]
            return placed

        embedding = Embedding(place, lambda coordinates: (TRUE, self._permuted(coordinates)))
        return [source.viewed(self._permuted(source.sizes), source.offset, self._permuted(source.strides), embedding)]

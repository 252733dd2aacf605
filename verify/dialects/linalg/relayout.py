"""What `linalg.pack` and `linalg.unpack` share: a tensor, and the same cut into tiles."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, ClassVar

from attrs import frozen

from verify.asm.printer import Printer
from verify.base.context import ir_context
from verify.base.int64 import DYNAMIC, Int64, Int64Like, divide_ceil, int64, is_dynamic, is_static, when
from verify.base.releases import UP_TO_22, release_in, up_to
from verify.base.small_vector import SmallVector, are_distinct_below, count, pick, seq
from verify.definition.checks import verify_checks
from verify.definition.draft import Draft
from verify.dialects.core import CoreOp
from verify.dialects.linalg.buffers import note_no_memrefs
from verify.ir.mixed import Mixed
from verify.ir.ssa import Value
from verify.model.matchers import is_zero
from verify.semantics.execution import Execution, Takes
from verify.semantics.tensors import ONE, ZERO, Shape
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import Bool, Int, all_of, any_of, integer, ite
from verify.symbolic.source import Fresh


@frozen(eq=False)
class TiledAxis(Symbolic):
    """What the op's types and operands say about one axis that it tiles."""

    size: Int64
    """In the unpacked type."""
    outer: Int64
    """The number of tiles, in the packed type."""
    tile: Mixed


@frozen(eq=False)
class Tiling:
    """At run time. Each list has as many entries as there are unpacked axes."""

    steps: Sequence[Int]
    """The tile, or 1."""
    places: Sequence[Int]
    """The packed axis that counts the tiles."""
    inner_places: Sequence[Int]
    """The number of the tile, or -1."""
    outer_axes: Sequence[Int]
    tiled_axes: Sequence[Int]
    """These two are the inverses of the two before them."""

    def _split(self, packed: Sequence[Int]) -> Iterator[tuple[Int, Int, Int]]:
        """For each unpacked axis: the step, which tile a position is in, and where in that tile."""
        rank = len(self.steps)
        for step, place, inner in zip(self.steps, self.places, self.inner_places, strict=True):
            yield step, pick(packed[:rank], place, ZERO), ite(inner >= 0, pick(packed[rank:], inner, ZERO), ZERO)

    def unpacked(self, packed: Sequence[Int]) -> list[Int]:
        return [tile * step + within for step, tile, within in self._split(packed)]

    def is_padding(self, packed: Sequence[Int], unpacked: Shape) -> Bool:
        return any_of(
            (tile == unpacked.size(axis) // step) & (within >= unpacked.size(axis) % step)
            for axis, (step, tile, within) in enumerate(self._split(packed))
        )

    def packed(self, unpacked: Sequence[Int]) -> list[Int]:
        pairs = list(zip(unpacked, self.steps, strict=False))
        tiles, within = [index // step for index, step in pairs], [index % step for index, step in pairs]
        outer = [pick(tiles, axis, ZERO) for axis in self.outer_axes]
        return outer + [pick(within, axis, ZERO) for axis in self.tiled_axes]


class Relayout(CoreOp):
    """With `packs`, its source is the whole tensor and its destination the tiles."""

    takes = Takes.ELEMENTS
    lists_hold_scalars = True
    init_names = ("dest",)
    renamed: ClassVar[Mapping[str, str]] = {"inner_tiles": "tiles"}
    parameter_order: ClassVar[tuple[str, ...]] = ("source", "dest", "inner_dims_pos", "tiles")
    packs: ClassVar[bool]

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        note_no_memrefs(draft.fresh)

    def state_preferences(self, fresh: Fresh) -> None:
        fresh.prefer("element", self.source.type.element.equals(self.type.element))

    def verify_fully(self) -> None:
        self.verify_layout()
        self.verify()

    @property
    def unpacked(self) -> Value:
        value: Value = self.source if self.packs else self.dest
        return value

    @property
    def packed(self) -> Value:
        value: Value = self.dest if self.packs else self.source
        return value

    def _outer_position(self, axis: Int) -> Int:
        """Where an unpacked axis is among the packed ones."""
        permutation = self.outer_dims_perm
        return ite(permutation.empty, axis, permutation.find(Int64(axis)).value)

    def outer_dim(self, axis: Int64Like) -> Int64:
        """The packed dim for an unpacked axis."""
        return self.packed.type.dims.at(self._outer_position(int64(axis).value))

    @property
    def tiled_axes(self) -> SmallVector[TiledAxis]:
        """Needs a layout that `verify_layout` accepts."""
        sizes = list(self.unpacked.type.dims)
        outers = [self.outer_dim(axis) for axis in range(len(sizes))]
        axes: SmallVector[TiledAxis] = self.inner_dims_pos.map(
            lambda axis, tile: TiledAxis(pick(sizes, axis.value, None), pick(outers, axis.value, None), tile),
            self.tiles,
        )
        return axes

    def verify_layout(self) -> None:
        """The generated checks, and `commonVerifierPackAndUnPackOp`."""
        verify_checks(self, self.ods, of_lists=False)
        unpacked, packed = self.unpacked.type, self.packed.type
        rank = integer(len(unpacked.dims))
        self.expect(self.tiles.length <= rank, "needs at most one tile for each axis")
        self.expect(self.inner_dims_pos.length == self.tiles.length, "needs a position for each tile")
        self.expect(packed.dims.length == rank + self.tiles.length, "needs a packed axis for each axis and tile")
        self.expect(self.outer_dims_perm.length <= rank, "needs at most one outer position for each axis")
        self.expect(
            self.outer_dims_perm.empty | (self.outer_dims_perm.length == rank), "needs all outer positions or none"
        )
        self.expect(are_distinct_below(self.inner_dims_pos, rank), "needs distinct tiled axes")
        self.expect(are_distinct_below(self.outer_dims_perm, rank), "needs an outer permutation")
        verify_checks(self, self.ods, of_lists=True)
        # After 22 a constant operand of 0 is left to be undefined at run time.
        zero_tile = self.tiles.any(lambda tile: is_zero(tile) & (tile.is_literal | release_in(UP_TO_22)))
        self.expect(~zero_tile, "needs tiles that are not zero")
        expected = self._expected_outer_dims()
        inner = seq(self.tiles.size).all(lambda i: self._fits(packed.dims.at(rank + i.value), self.tiles.at(i.value)))
        self.expect(inner, "needs inner sizes that match its tiles", lambda: packed)
        for axis, size in enumerate(expected):
            actual = self.outer_dim(axis)
            fits = is_dynamic(size) | is_dynamic(actual) | (actual == size) | (release_in(up_to(21)) & (actual > size))
            self.expect(fits, "needs outer sizes that count the tiles", lambda: f"{self.source.type} into {self.type}")

    def _fits(self, size: Int64, tile: Mixed) -> Bool:
        if "19" not in self.releases:
            return size == tile.static
        fits_in_19 = is_dynamic(size) | tile.is_constant_equal_to(size)
        return ite(release_in(19), fits_in_19, size == tile.static)

    def _expected_outer_dims(self) -> list[Int64]:
        """`inferPackedShape`, before the outer permutation."""
        dims = list(self.unpacked.type.dims)

        def tiled(axis: TiledAxis) -> Any:
            known = is_static(axis.size) & axis.tile.is_literal
            return when(known, lambda: divide_ceil(axis.size, axis.tile.literal), DYNAMIC)

        for (present, position), size in zip(
            self.inner_dims_pos.entries(), self.tiled_axes.map(tiled).slots(), strict=False
        ):
            dims = [ite(present & (position == axis), size, dim) for axis, dim in enumerate(dims)]
        return dims

    def tiling(self, run: Execution, may_pad: Bool) -> Tiling:
        """With `may_pad`, the last tile of an axis need not be full."""
        sizes, packed = run[self.unpacked].shape.exact_sizes(), run[self.packed].shape
        rank, tiles, named = len(sizes), run.indices(self.tiles, 1), ir_context().named
        legal = all_of(
            (self.tiles.length > number).implies((tile > 0) & (tile == packed.size(rank + number)))
            for number, tile in enumerate(tiles)
        )
        run.undefined_if(~legal, "a tile is not legal")
        positions = self.inner_dims_pos
        inner = [ite(positions.contains(axis), positions.find(axis).value, integer(-1)) for axis in range(rank)]
        steps = [ite(number >= 0, pick(tiles, number, ONE), ONE) for number in inner]
        places = [self._outer_position(integer(axis)) for axis in range(rank)]
        order = self.outer_dims_perm
        outer_axes = [ite(order.empty, integer(axis), order.at(axis).value) for axis in range(rank)]
        tiled_axes = [ite(positions.length > number, positions.at(number).value, ZERO) for number in range(rank)]
        tiling = Tiling(
            named("steps", steps, low=1),
            named("places", places),
            named("inner_places", inner),
            named("outer_axes", outer_axes),
            named("tiled_axes", tiled_axes),
        )
        fits = all_of(
            (packed.size(place) == size // step + count([size % step != 0]))
            & (may_pad | ((size % step == 0) & (packed.size(place) * step == size)))
            for size, place, step in zip(sizes, tiling.places, tiling.steps, strict=True)
        )
        run.undefined_if(~fits, f"the tiles of {self.name} do not cover the unpacked tensor")
        run.undefined_if(~self.source.type.element.equals(self.type.element), f"{self.name} changes the element type")
        return tiling

    def layout_text(self, printer: Printer) -> str:
        permutation = f" outer_dims_perm = {self.outer_dims_perm}" if self.outer_dims_perm else ""
        return (
            f"{permutation} inner_dims_pos = {self.inner_dims_pos} inner_tiles = [{printer.names(self.tiles)}]"
            f" into {printer.name(self.dest)} : {self.source.type} -> {self.dest.type}"
        )

"""`linalg.pack`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

from attrs import frozen

from verify.ir.execution import Execution
from verify.ir.int64 import DYNAMIC, Int64, Int64Like, divide_ceil, int64, is_dynamic, is_static, when
from verify.ir.matchers import is_zero
from verify.ir.operation import Field, Operation, attribute, operand
from verify.ir.printer import Printer
from verify.ir.releases import UP_TO_22, release_in, since
from verify.ir.small_vector import SmallVector, are_distinct_below, pick, seq
from verify.ir.source import Fresh
from verify.ir.tensors import ONE, ZERO, Lane, Position, Tensor
from verify.ir.types import Container
from verify.ir.values import Mixed, Value, mixed
from verify.smt.values import Bool, Int, all_of, any_of, integer, ite, only_if


@frozen(eq=False)
class TiledAxis:
    """What the op's types and operands say about one axis that it tiles."""

    size: Int64
    """In the source."""
    outer: Int64
    """The number of tiles, in the destination."""
    tile: Mixed


class PackOp(Operation):
    name = "linalg.pack"
    releases = since(21)
    init_names = ("dest",)
    source: Field[Value] = operand()
    dest: Field[Value] = operand()
    padding: Field[SmallVector[Value]] = operand()
    """The padding value, in a list of at most one."""
    tiles: Field[SmallVector[Mixed]] = operand()
    inner_dims_pos: Field[SmallVector[Int64]] = attribute()
    outer_dims_perm: Field[SmallVector[Int64]] = attribute()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.result_type()
        source = fresh.value("source", fresh.type("source", container=Container.RANKED_TENSOR))
        return cls(
            [type_],
            source=source,
            dest=fresh.value("dest", fresh.same_type("dest", type_)),
            padding=fresh.values("padding", fresh.same_type("padding", source.type.element_type), at_most=1),
            tiles=fresh.mixed_list("tiles"),
            inner_dims_pos=fresh.numbers("inner_dims_pos"),
            outer_dims_perm=fresh.numbers("outer_dims_perm"),
        )

    @classmethod
    def build(
        cls,
        source: Value,
        dest: Value,
        inner_dims_pos: Iterable[Any],
        tiles: Iterable[Any],
        padding: Iterable[Value] = (),
        outer_dims_perm: Iterable[Any] = (),
    ) -> Self:
        return cls(
            [dest.type],
            source=source,
            dest=dest,
            padding=SmallVector(padding),
            tiles=SmallVector(tiles).map(mixed),
            inner_dims_pos=SmallVector(inner_dims_pos),
            outer_dims_perm=SmallVector(outer_dims_perm),
        )

    @property
    def has_padding_value(self) -> Bool:
        return ~self.padding.empty

    def _outer_position(self, axis: Int) -> Int:
        """Where a source axis is among the destination's."""
        permutation = self.outer_dims_perm
        return ite(permutation.empty, axis, permutation.find(Int64(axis)).value)

    def outer_dim(self, axis: Int64Like) -> Int64:
        """The destination's dim for an axis of the source."""
        return self.dest.type.dims.at(self._outer_position(int64(axis).value))

    @property
    def tiled_axes(self) -> SmallVector[TiledAxis]:
        """Needs a layout that `verify_layout` accepts."""
        sizes = list(self.source.type.dims)
        outers = [self.outer_dim(axis) for axis in range(len(sizes))]
        return self.inner_dims_pos.map(
            lambda axis, tile: TiledAxis(pick(sizes, axis.value, None), pick(outers, axis.value, None), tile),
            self.tiles,
        )

    def verify(self) -> None:
        self.verify_layout()
        self.verify_padding()

    def verify_layout(self) -> None:
        """`commonVerifierPackAndUnPackOp`, after the generated checks."""
        source, dest = self.source.type, self.dest.type
        self.expect(source.is_ranked_tensor & dest.is_ranked_tensor, "needs ranked tensors")
        self.expect(self.type == dest, "needs a result of its destination's type")
        rank = integer(len(source.dims))
        self.expect(self.tiles.length <= rank, "needs at most one tile for each axis")
        self.expect(self.inner_dims_pos.length == self.tiles.length, "needs a position for each tile")
        self.expect(dest.dims.length == rank + self.tiles.length, "needs a packed axis for each axis and tile")
        self.expect(self.outer_dims_perm.length <= rank, "needs at most one outer position for each axis")
        self.expect(
            self.outer_dims_perm.empty | (self.outer_dims_perm.length == rank), "needs all outer positions or none"
        )
        self.expect(are_distinct_below(self.inner_dims_pos, rank), "needs distinct tiled axes")
        self.expect(are_distinct_below(self.outer_dims_perm, rank), "needs an outer permutation")
        self.expect(
            self.tiles.all(lambda tile: tile.operand is None or tile.is_literal | tile.operand.type.is_index),
            "needs tiles of type index",
        )
        # After 22 a constant operand of 0 is left to be undefined at run time.
        zero_tile = self.tiles.any(lambda tile: is_zero(tile) & (tile.is_literal | release_in(UP_TO_22)))
        self.expect(~zero_tile, "needs tiles that are not zero")
        expected = self._expected_outer_dims()
        inner = seq(self.tiles.size).all(lambda i: dest.dims.at(rank + i.value) == self.tiles.at(i.value).static)
        self.expect(inner, "needs inner sizes that match its tiles", lambda: dest)
        for axis, size in enumerate(expected):
            actual = self.outer_dim(axis)
            fits = is_dynamic(size) | is_dynamic(actual) | (actual == size) | (release_in(21) & (actual > size))
            self.expect(fits, "needs outer sizes that count the tiles", lambda: f"{source} into {dest}")

    def _expected_outer_dims(self) -> list[Int64]:
        """`inferPackedShape`, before the outer permutation."""
        dims = list(self.source.type.dims)

        def tiled(axis: TiledAxis) -> Any:
            known = is_static(axis.size) & axis.tile.is_literal
            return when(known, lambda: divide_ceil(axis.size, axis.tile.literal), DYNAMIC)

        for (present, position), size in zip(
            self.inner_dims_pos.entries(), self.tiled_axes.map(tiled).slots(), strict=False
        ):
            dims = [ite(present & (position == axis), size, dim) for axis, dim in enumerate(dims)]
        return dims

    def verify_padding(self) -> None:
        """The rest of `PackOp::verify`."""
        element_type = self.source.type.element_type
        self.expect(self.padding.length <= 1, "needs at most one padding value")
        self.expect(self.padding.all(lambda value: value.type == element_type), "needs padding of the element type")
        full = when(self.has_padding_value, True, lambda: ~self.require_padding_value())
        self.expect(full, "needs full tiles, or a padding value", lambda: f"{self.source.type} into {self.type}")

    def require_padding_value(self) -> Bool:
        """`PackOp::requirePaddingValue`. For a tile that is not constant it divides by the outer size."""

        def has_partial_tile(axis: TiledAxis) -> Any:
            divisor = ite(axis.tile.is_constant, axis.tile.constant_or_junk, axis.outer)
            known = is_static(axis.size) & (axis.tile.is_constant | is_static(axis.outer))
            return when(known, lambda: axis.size % divisor != 0, False)

        return self.tiled_axes.any(has_partial_tile)

    def padding_is_not_needed(self) -> Bool:
        """What `PackOp::canonicalize` asks of a pack that has a padding value."""
        static = self.tiled_axes.all(lambda axis: is_static(axis.size) & axis.tile.is_literal)
        not_needed: Bool = when(static, lambda: ~self.require_padding_value(), False)
        return not_needed

    def execute(self, run: Execution) -> list[Tensor]:
        source, shape = run[self.source], run[self.dest].shape
        sizes = source.shape.exact_sizes()
        rank, tiles = len(sizes), []
        for index, (present, entry) in enumerate(self.tiles.entries()):
            with only_if(present):
                tile = run.index(entry)
                run.undefined_if((tile <= 0) | (tile != shape.size(rank + index)), "a tile is not legal")
            tiles.append(tile)

        def along(axis: int, per_tile: Iterable[Int], untiled: Int) -> Int:
            for (present, position), item in zip(self.inner_dims_pos.entries(), per_tile, strict=False):
                untiled = ite(present & (position == axis), item, untiled)
            return untiled

        steps = [along(axis, tiles, ONE) for axis in range(rank)]
        places = [self._outer_position(integer(axis)) for axis in range(rank)]
        covered = [shape.size(place) * step for place, step in zip(places, steps, strict=True)]
        fits = all_of(
            (end == size) | (self.has_padding_value & (end > size) & (end - step < size))
            for size, end, step in zip(sizes, covered, steps, strict=True)
        )
        run.undefined_if(~fits, "the tiles of linalg.pack do not cover its source")
        run.undefined_if(~self.source.type.element.equals(self.type.element), "linalg.pack changes the element type")
        padding = [run[value].only for value in self.padding.slots()]

        def at(position: Position) -> Lane:
            packed = position.coordinates_in(shape)
            coordinates = [
                pick(packed[:rank], places[axis], ZERO) * steps[axis] + along(axis, packed[rank:], ZERO)
                for axis in range(rank)
            ]
            lane = source.at(Position(coordinates=coordinates))
            outside = any_of(c >= size for c, size in zip(coordinates, sizes, strict=True))
            return ite(self.has_padding_value & outside, padding[0], lane) if padding else lane

        return [Tensor(shape, at)]

    def print(self, printer: Printer) -> str:
        padding = f" padding_value({printer.typed(self.padding)})" if self.padding else ""
        permutation = f" outer_dims_perm = {self.outer_dims_perm}" if self.outer_dims_perm else ""
        return (
            f"{self.name} {printer.name(self.source)}{padding}{permutation}"
            f" inner_dims_pos = {self.inner_dims_pos} inner_tiles = [{printer.names(self.tiles)}]"
            f" into {printer.name(self.dest)} : {self.source.type} -> {self.dest.type}"
        )

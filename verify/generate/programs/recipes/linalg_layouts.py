"""The ops of linalg that only move elements: transpose, broadcast, pack and unpack."""

from __future__ import annotations

from attrs import frozen

from verify.generate.programs.builder import Builder, Value, listed
from verify.generate.programs.cookbook import recipe
from verify.generate.programs.plain_types import INDEX, PlainType, Size
from verify.generate.programs.recipes.linalg_loops import Loops, axes_of, emit_structured, ins_outs, main_operand
from verify.generate.programs.recipes.tensor import ANY, small_operand
from verify.generate.programs.recipes.views import Mixed, Shape, mixed, shapes_in_use, static_part

_TRIES = 12


@recipe("linalg", "transpose")
def transpose(b: Builder, name: str) -> None:
    source = main_operand(b, ANY, range(1 + b.chance(0.8), 6))
    axes, order = axes_of(source), b.permutation(source.type.rank)
    init = Loops(b, source, axes, exact=True).init([axes[axis] for axis in order])
    emit_structured(b, f"{name} {ins_outs([source], [init])} permutation = {order}", [init], arrow=False)


@recipe("linalg", "broadcast")
def broadcast(b: Builder, name: str) -> None:
    source = main_operand(b, ANY, range(4))
    axes = axes_of(source)
    space = Loops(b, source, axes, exact=True)
    for number in range(b.pick((0, 1, 1, 1, 1, 1, 2, 2))):
        axes.insert(b.rng.randint(0, len(axes)), f"new{number}")
    init, added = space.init(axes), [at for at, axis in enumerate(axes) if axis.startswith("new")]
    emit_structured(b, f"{name} {ins_outs([source], [init])} dimensions = {added}", [init], arrow=False)


@frozen
class _Tiling:
    """How a pack lays a tensor out, or an unpack finds it."""

    tiles: dict[int, Mixed]
    """For each tiled axis, in the order of the inner axes."""
    outer: list[int]
    """The permutation of the outer axes. It may be left out, as an empty one."""

    @property
    def text(self) -> str:
        outer = f"outer_dims_perm = {self.outer} " * bool(self.outer)
        return f"{outer}inner_dims_pos = {list(self.tiles)} inner_tiles = [{listed(self.tiles.values())}]"

    def packed(self, shape: Shape) -> Shape:
        tiles = dict(zip(self.tiles, static_part(list(self.tiles.values())), strict=True))
        counts = [size and (tile := tiles.get(axis, 1)) and -(-size // tile) for axis, size in enumerate(shape)]
        return (*(counts[axis] for axis in self.outer or range(len(shape))), *tiles.values())

    def is_uneven(self, shape: Shape) -> bool:
        """Whether some tile is known to be incomplete."""
        sizes = {axis: tile if isinstance(tile, int) else tile.number for axis, tile in self.tiles.items()}
        return any((shape[axis] or 0) % (size or 1) for axis, size in sizes.items())


def _tiled_axes(b: Builder, rank: int, count: int) -> tuple[list[int], list[int]]:
    """Which axes are tiled, and the permutation of the outer ones."""
    axes = b.pick((b.permutation(rank)[:count], sorted(b.permutation(rank)[:count]), list(range(rank - count, rank))))
    return axes, b.pick(([], [], list(range(rank)), b.permutation(rank), b.permutation(rank)))


def _tiling_of(b: Builder, shape: Shape) -> tuple[_Tiling, Shape]:
    """For an unpacked shape, with the packed one."""
    axes, outer = _tiled_axes(b, len(shape), min(b.pick((0, *(1, 2) * 6, 3)), len(shape)))
    by_value, tiles = b.pick((0, 0, 0, 0.5)), dict[int, Mixed]()
    for axis in axes:
        size = shape[axis] or 4
        divisors = [each for each in range(1, size + 1) if size % each == 0]
        tiles[axis] = mixed(b, b.pick(divisors) if b.chance(0.75) else b.pick((2, 3, 4)), by_value)
    tiling = _Tiling(tiles, outer)
    return tiling, tiling.packed(shape)


def _untiling_of(b: Builder, packed: Shape) -> tuple[_Tiling, Shape]:
    """For a packed shape, with the unpacked one, which may leave the last tiles incomplete."""
    count = b.rng.randint(min(b.chance(0.95), len(packed) // 2), len(packed) // 2)
    rank, trims = len(packed) - count, b.chance(0.3)
    axes, outer = _tiled_axes(b, rank, count)
    shape: list[Size] = [packed[outer.index(axis) if outer else axis] for axis in range(rank)]
    tiles: dict[int, Mixed] = {}
    for axis, tile in zip(axes, packed[rank:], strict=True):
        tiles[axis] = b.size_value(None) if tile is None else tile
        shape[axis] = (size := shape[axis]) and tile and size * tile - trims * b.rng.randrange(tile)
    return _Tiling(tiles, outer), tuple(shape)


def _destination(b: Builder, type_: PlainType, tiles: list[Mixed]) -> Value:
    """Its last sizes are the `tiles`. Others that are dynamic are arguments, so that some input makes them right."""
    if b.chance(0.4):
        return b.value(type_)
    outer = [b.argument(INDEX) for size in type_.shape[: type_.rank - len(tiles)] if size is None]
    sizes = [*outer, *(tile for tile in tiles if isinstance(tile, Value))]
    return b.one(f"tensor.empty({listed(sizes)}) : {type_}", type_)


@recipe("linalg", "pack unpack")
@recipe("tensor", "pack unpack")
def relayout(b: Builder, name: str) -> None:
    packs = name.endswith(".pack")
    ranks = range(1, 4) if packs else range(2, 7)
    source = small_operand(b, ranks=ranks, where=lambda type_: packs or 0 not in type_.shape)
    old, choose = source.type.shape, _tiling_of if packs else _untiling_of
    # Prefer to arrive at a shape that the function has, as a round trip does.
    wanted = [shape for shape in shapes_in_use(b) if shape != old] if b.chance(0.7) else []
    for _ in range(_TRIES if wanted else 1):
        tiling, shape = choose(b, old)
        if shape in wanted:
            break
    rank = min(len(old), len(shape))
    type_ = source.type.shaped([None if at < rank and b.chance(0.04) else size for at, size in enumerate(shape)])
    dest = _destination(b, type_, list(tiling.tiles.values()) if packs else [])
    pads = packs and (tiling.is_uneven(old) or b.chance(0.25))
    padding = f"padding_value({b.value(source.type.scalar)} : {source.type.element}) " if pads else ""
    b.emit(f"{name} {source} {padding}{tiling.text} into {dest} : {source.type} -> {dest.type}", dest.type)

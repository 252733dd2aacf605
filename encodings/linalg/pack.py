"""The verifier and the patterns of `linalg.pack`."""

from verify.api import (
    MAIN,
    divide_ceil,
    guard,
    is_dynamic,
    is_static,
    is_zero,
    mixed,
    pattern,
    seq,
    since,
    verifier,
    when,
)

FIX = "https://github.com/llvm/llvm-project/pull/186271"


@verifier("linalg.pack", upstream="PackOp::verify")
def pack_verifier(op):
    """The verifier of linalg.pack accepts or rejects any op, and crashes on none.

    Up to 22 it rejects a tile that is the constant 0. Since the fix to FoldTensorCastPackOp it rejects only a
    literal 0, and still divides by a constant tile. The proof covers both forms.
    """
    op.verify_layout()
    divided = op.tiled_axes.map(lambda axis: ~op.has_padding_value & is_static(axis.size))
    zero_tile = op.tiled_axes.any(lambda axis, divides: divides & is_zero(axis.tile), divided)
    if not guard("nonzero-constant-tile", ~zero_tile, missing_in=MAIN):
        return None
    zero_outer = op.tiled_axes.any(lambda axis, divides: divides & ~axis.tile.is_constant & (axis.outer == 0), divided)
    if not guard("nonzero-outer-size", ~zero_outer, missing_in=since(21)):
        return None
    op.verify_padding()
    return op


def before_cast(value):
    """The source of the cast that `value` comes from, if that cast only forgets sizes."""
    cast = value.defining_op("tensor.cast")
    return cast.source if cast is not None and cast.can_fold_into_consumer else value


def counts_its_tiles(axis):
    known = is_static(axis.size) & is_static(axis.outer) & axis.tile.is_literal & ~is_zero(axis.tile)
    return when(known, lambda: axis.outer == divide_ceil(axis.size, axis.tile.static), True)


def keeps_its_size(size, outer):
    return is_dynamic(size) | is_dynamic(outer) | (size == outer)


def has_full_tiles(axis):
    divisor = when(axis.tile.is_constant, lambda: axis.tile.constant, axis.outer)
    known = is_static(axis.size) & (axis.tile.is_constant | is_static(axis.outer)) & ~is_zero(axis.tile)
    return when(known, lambda: when(divisor != 0, lambda: axis.size % divisor == 0, False), True)


@pattern("linalg.pack", upstream="FoldTensorCastPackOp")
def pack_fold_cast(op, rewriter):
    """pack(cast(s)) into cast(d) -> cast(pack(s) into d)

    A tile whose size the new destination knows becomes that literal.
    """
    source, dest = before_cast(op.source), before_cast(op.dest)
    if source == op.source and dest == op.dest:
        return None
    sizes = dest.type.shape.take_back(op.tiles.size)
    tiles = op.tiles.map(lambda tile, size: when(is_dynamic(size) | tile.is_literal, tile, mixed(size)), sizes)
    if not guard("nonzero-tile", ~tiles.any(is_zero), missing_in=(21, 22), report=FIX):
        return None
    pack = op.updated(source=source, dest=dest, tiles=tiles, result_types=[dest.type])
    agree = pack.tiled_axes.all(counts_its_tiles) & seq(source.type.rank).all(
        lambda axis: pack.inner_dims_pos.contains(axis) | keeps_its_size(source.type.shape[axis], pack.outer_dim(axis))
    )
    if not guard("sizes-agree", agree, missing_in=since(21)):
        return None
    if not guard("full-tiles", pack.has_padding_value | pack.tiled_axes.all(has_full_tiles), missing_in=since(21)):
        return None
    rewriter.insert(pack)
    # The driver hands the new op to PackOp::canonicalize before any verifier sees it.
    when(pack.has_padding_value, pack.padding_is_not_needed, False)
    return when(pack.type == op.type, pack.result, lambda: rewriter.create("tensor.cast", op.type, pack.result).result)

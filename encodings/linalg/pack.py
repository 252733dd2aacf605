"""The verifier and the patterns of `linalg.pack`."""

from _relayout import have_same_layout, sizes_agree, tiles_of, with_static_sizes

from verify.api import (
    MAIN,
    before_cast,
    cast_to,
    fold,
    guard,
    is_static,
    is_zero,
    pattern,
    resize_splat,
    since,
    splat_value,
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
    tiles = tiles_of(dest.type, op.tiles)
    if not guard("nonzero-tile", ~tiles.any(is_zero), missing_in=(21, 22), report=FIX):
        return None
    pack = op.updated(source=source, dest=dest, tiles=tiles, result_types=[dest.type])
    if not guard("sizes-agree", sizes_agree(pack), missing_in=since(21)):
        return None
    if not guard("full-tiles", pack.has_padding_value | pack.tiled_axes.all(has_full_tiles), missing_in=since(21)):
        return None
    rewriter.insert(pack)
    # The driver hands the new op to PackOp::canonicalize before any verifier sees it.
    when(pack.has_padding_value, pack.padding_is_not_needed, False)
    return cast_to(op.type, pack.result)


@fold("linalg.pack", upstream="PackOp::fold")
def pack_splat(op):
    """pack(splat constant) -> a splat constant"""
    source = op.source.constant
    if source is None or not source.is_splat & op.type.has_static_shape:
        return None
    padding = op.padding[0].constant if op.has_padding_value else None
    if padding is not None and padding != splat_value(source):
        return None
    known = True if padding is not None or not op.has_padding_value else op.padding_is_not_needed()
    if not guard("constant-padding", known, missing_in=since(21)):
        return None
    if not guard("same-element-type", op.source.type.element_type == op.type.element_type, missing_in=since(21)):
        return None
    if not guard("no-strings", ~source.holds_strings | (source.type == op.type), missing_in=since(21)):
        return None
    return resize_splat(source, op.type)


@pattern("linalg.pack", upstream="PackOp::canonicalize (1)")
def pack_unpack(op, rewriter):
    """pack(unpack(t)) with the same layout and no padding -> t"""
    unpack = op.source.defining_op("linalg.unpack")
    if unpack is None or (unpack.source.type != op.type) | op.has_padding_value:
        return None
    return unpack.source if have_same_layout(op, unpack) else None


@pattern("linalg.pack", upstream="PackOp::canonicalize (2)")
def pack_needless_padding(op, rewriter):
    """pack(t) into full tiles, with a padding value -> pack(t)"""
    return op.updated(padding=[]) if op.has_padding_value and op.padding_is_not_needed() else None


@pattern("linalg.pack", upstream="PackOp::canonicalize (3)")
def pack_static_sizes(op, rewriter):
    """pack(s) into d -> cast(pack(cast(s)) into cast(d)), with the untiled sizes that either knows"""
    return with_static_sizes(op, rewriter)

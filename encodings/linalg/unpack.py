"""The fold and the patterns of `linalg.unpack`."""

from _relayout import have_same_layout, sizes_agree, tiles_of, with_static_sizes

from verify.api import (
    add_overflows,
    all_of,
    always_runs,
    before_cast,
    cast_to,
    destination_style_op,
    divide_ceil,
    erasing_cast,
    fold,
    guard,
    is_one,
    is_static,
    is_zero,
    mul_overflows,
    only_user,
    pattern,
    ranked_tensor_type,
    resize_splat,
    seq,
    since,
    when,
)

NAME = "linalg.unpack"


@fold(NAME, upstream="UnPackOp::fold")
def unpack_splat(op):
    """unpack(splat constant) -> a splat constant"""
    source = op.source.constant
    if source is None or not source.is_splat & op.type.has_static_shape:
        return None
    if not guard("same-element-type", op.source.type.element_type == op.type.element_type, missing_in=since(21)):
        return None
    if not guard("no-strings", ~source.holds_strings | (source.type == op.type), missing_in=since(21)):
        return None
    return resize_splat(source, op.type)


@pattern(NAME, upstream="UnPackOp::canonicalize (1)")
def unpack_pack(op, rewriter):
    """unpack(pack(t)) with the same layout and no padding -> t"""
    pack = op.source.defining_op("linalg.pack")
    if pack is None or (pack.source.type != op.type) | pack.has_padding_value or not have_same_layout(pack, op):
        return None
    # A smaller destination drops the end of the last tile.
    if not guard(
        "whole-tiles", op.tiled_axes.all(lambda axis: is_static(axis.size) | is_one(axis.tile)), missing_in=since(21)
    ):
        return None
    return pack.source


@pattern(NAME, upstream="UnPackOp::canonicalize (2)")
def unpack_destination(op, rewriter):
    """unpack(t) into (op outs(d)) -> unpack(t) into d"""
    producer = destination_style_op(op.dest)
    return None if producer is None else op.updated(dest=producer.tied_init(op.dest))


def keeps_every_tile(axis, size):
    """Whether less than a tile is cut off."""
    known = is_static(size) & is_static(axis.outer) & axis.tile.is_literal
    return when(known, lambda: axis.outer * axis.tile.static - size < axis.tile.static, False)


def can_count(axis, size):
    """Whether `keeps_every_tile` can compute its answer."""

    def fits():
        return when(
            mul_overflows(axis.outer, axis.tile.static),
            False,
            lambda: ~add_overflows(axis.outer * axis.tile.static, -size),
        )

    return when(is_static(size) & is_static(axis.outer) & axis.tile.is_literal, fits, True)


@pattern(NAME, upstream="UnPackOp::canonicalize (3)")
def extract_slice_unpack(op, rewriter):
    """extract_slice(unpack(t) into d) -> unpack(t) into extract_slice(d), in the place of the old unpack"""
    part = only_user(op, "tensor.extract_slice")
    if part is None or not (part.type.rank == op.type.rank) & part.offsets.all(is_zero) & part.strides.all(is_one):
        return None
    shape = part.type.shape
    tiled_sizes = op.inner_dims_pos.map(lambda axis: shape[axis])
    if not guard("no-overflow", op.tiled_axes.all(can_count, tiled_sizes), missing_in=since(21)):
        return None
    if not op.tiled_axes.all(keeps_every_tile, tiled_sizes):
        return None
    counted = op.tiled_axes.all(lambda axis, size: divide_ceil(size, axis.tile.static) == axis.outer, tiled_sizes)
    if not guard("same-tile-count", counted, missing_in=since(21)):
        return None
    whole = seq(shape.size).all(
        lambda axis, size: op.inner_dims_pos.contains(axis) | (is_static(size) & (size == op.type.shape[axis])), shape
    )
    if not guard(
        "whole-untiled-axes", whole, missing_in=(21, 22), report="https://github.com/llvm/llvm-project/pull/181840"
    ):
        return None
    early = all_of(entries.all(lambda entry: entry.dominates(op)) for entries in part.lists)
    if not guard("operands-dominate", early, missing_in=since(21)):
        return None
    if not guard("slice-runs", always_runs(part), missing_in=since(21)):
        return None
    if not guard(
        "same-encoding", part.type == ranked_tensor_type(shape, op.type.element_type, op.type), missing_in=since(21)
    ):
        return None
    dest = rewriter.create("tensor.extract_slice", None, op.dest, *part.lists).result
    return rewriter.replace(part, rewriter.insert(op.updated(dest=dest, result_types=[dest.type])))


@pattern(NAME, upstream="UnPackOp::canonicalize (4)")
def unpack_static_sizes(op, rewriter):
    """unpack(s) into d -> cast(unpack(cast(s)) into cast(d)), with the untiled sizes that either knows"""
    return with_static_sizes(op, rewriter)


@pattern(NAME, upstream="FoldTensorCastUnPackOp")
def unpack_fold_cast(op, rewriter):
    """unpack(cast(s)) into cast(d) -> cast(unpack(s) into d)"""
    if all(erasing_cast(value) is None for value in (op.source, op.dest)):
        return None
    source, dest = before_cast(op.source), before_cast(op.dest)
    tiles = tiles_of(source.type, op.tiles)
    if not guard("nonzero-tile", ~tiles.any(lambda tile: tile.is_literal & is_zero(tile)), missing_in=since(21)):
        return None
    unpack = op.updated(source=source, dest=dest, tiles=tiles, result_types=[dest.type])
    if not guard("sizes-agree", sizes_agree(unpack), missing_in=since(21)):
        return None
    return cast_to(op.type, rewriter.insert(unpack).result)

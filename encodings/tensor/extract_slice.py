"""The folds and patterns of `tensor.extract_slice`."""

from _slices import (
    canonical_type,
    folded_lists,
    has_constant_operand,
    have_same_lists,
    is_whole,
    keeps_its_axes,
    passes_bounds_test,
)

from verify.api import (
    DYNAMIC,
    ONE_REWRITE,
    UP_TO_22,
    cast_to,
    erasing_cast,
    fold,
    guard,
    is_dynamic,
    mixed,
    pattern,
    seq,
    since,
    stays_in_bounds,
    when,
)

NAME, FOLD = "tensor.extract_slice", "ExtractSliceOp::fold"


@fold(NAME, upstream=FOLD)
def extract_slice_whole(op):
    """extract_slice(t) of all of t -> t"""
    return op.source if op.source.type == op.type and is_whole(op, op.type) else None


@fold(NAME, upstream=FOLD)
def extract_slice_insert_slice(op):
    """extract_slice(insert_slice(s, d)) of the same slice -> s"""
    insert = op.source.defining_op("tensor.insert_slice")
    if insert is None or not (insert.source.type == op.type) & have_same_lists(op, insert):
        return None
    return insert.source


@pattern(NAME, upstream="OpWithOffsetSizesAndStridesConstantArgumentFolder", flags=ONE_REWRITE)
def extract_slice_constant_operands(op, rewriter):
    """extract_slice(t) with constant operands -> cast(extract_slice(t) with literals)"""
    lists = folded_lists(op)
    if lists is None or not passes_bounds_test(op.source.type.shape, *lists):
        return None
    type_ = canonical_type(op.type.rank, op.source.type, lists[1])
    if not guard(
        "same-axes",
        keeps_its_axes(op, lists[1], type_),
        missing_in=UP_TO_22,
        report="https://github.com/llvm/llvm-project/pull/178118",
    ):
        return None
    return cast_to(op.type, rewriter.create(NAME, type_, op.source, *lists).result)


@pattern(NAME, upstream="ExtractSliceOpCastFolder")
def extract_slice_cast(op, rewriter):
    """extract_slice(cast(t)) -> extract_slice(t), if the cast only forgets sizes"""
    cast = None if has_constant_operand(op) else erasing_cast(op.source)
    if cast is None or not passes_bounds_test(cast.source.type.shape, *op.lists):
        return None
    return rewriter.create(NAME, op.type, cast.source, *op.lists)


@pattern("tensor.cast", upstream="TensorCastExtractSlice")
def cast_extract_slice(op, rewriter):
    """cast(extract_slice(t)) -> extract_slice(t), with the static sizes of the cast"""
    part = op.source.defining_op(NAME)
    if part is None or not op.can_fold_into_producer or op.type.shape == part.type.shape:
        return None
    dropped, shape = part.dropped_axes, op.type.shape

    def new_size(axis, size):
        dim = when(dropped[axis], DYNAMIC, lambda: shape[dropped.take_front(axis).count(lambda out: ~out)])
        return when(is_dynamic(dim), size, mixed(dim))

    lists = part.offsets, seq(dropped.size).map(new_size, part.sizes), part.strides
    if not guard("in-bounds", stays_in_bounds(part.source.type.shape, *lists), missing_in=since(21)):
        return None
    return rewriter.create(NAME, op.type, part.source, *lists)

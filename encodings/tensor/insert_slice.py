"""The folds and patterns of `tensor.insert_slice`."""

from _common import static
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
    ALL_RELEASES,
    ONE_REWRITE,
    UP_TO_22,
    before_cast,
    cast_to,
    erasing_cast,
    fold,
    guard,
    is_dynamic,
    is_zero,
    mixed,
    pattern,
    rank_reduction_mask,
    ranked_tensor_type,
    seq,
    since,
    stays_in_bounds,
    when,
)

NAME, FOLD = "tensor.insert_slice", "InsertSliceOp::fold"


@fold(NAME, upstream=FOLD)
def insert_slice_whole(op):
    """insert_slice(s, d) into all of d -> s"""
    return op.source if op.type.has_static_shape & (op.source.type == op.type) and is_whole(op, op.type) else None


@fold(NAME, upstream=FOLD)
def insert_slice_insert_slice(op):
    """insert_slice(b, insert_slice(a, d)) of the same slice -> insert_slice(b, d)"""
    first = op.dest.defining_op(NAME)
    if first is None or not (first.source.type == op.source.type) & have_same_lists(op, first):
        return None
    return op.updated(dest=first.dest)


@fold(NAME, upstream=FOLD)
def insert_slice_extract_slice(op):
    """insert_slice(extract_slice(d), d) of the same slice -> d"""
    part = op.source.defining_op("tensor.extract_slice")
    if part is None or part.source != op.dest or not have_same_lists(op, part):
        return None
    return part.source


@fold(NAME, upstream=FOLD)
def insert_slice_empty(op):
    """insert_slice(s, d) with a size of 0 -> d"""
    return op.dest if op.sizes.any(is_zero) else None


@pattern(NAME, upstream="InsertSliceOpConstantArgumentFolder", flags=ONE_REWRITE)
def insert_slice_constant_operands(op, rewriter):
    """insert_slice(s, d) with constant operands -> insert_slice(cast(s), d) with literals"""
    lists = folded_lists(op)
    if lists is None or not passes_bounds_test(op.type.shape, *lists):
        return None
    type_ = canonical_type(op.source.type.rank, op.type, lists[1])
    if not guard(
        "same-axes",
        keeps_its_axes(op, lists[1], type_),
        missing_in=UP_TO_22,
        report="https://github.com/llvm/llvm-project/pull/217361",
    ):
        return None
    return rewriter.create(NAME, cast_to(type_, op.source), op.dest, *lists)


def with_sizes_of(shape, sizes, dropped):
    """`sizes`, with literals from `shape`. The cursor into it does not move past a dynamic size."""
    leading = seq(shape.size).count(lambda axis: ~shape.take_front(axis + 1).any(is_dynamic))

    def new_size(axis, size):
        place = dropped.take_front(axis).count(lambda out: ~out)
        return when(~dropped[axis] & (place < leading), lambda: mixed(shape[place]), size)

    return seq(sizes.size).map(new_size, sizes)


@pattern(NAME, upstream="InsertSliceOpCastFolder", flags=ONE_REWRITE)
def insert_slice_cast(op, rewriter):
    """insert_slice(cast(s), cast(d)) -> cast(insert_slice(s, d)), if the casts only forget sizes"""
    if has_constant_operand(op):
        return None
    casts = erasing_cast(op.source), erasing_cast(op.dest)
    if all(cast is None for cast in casts):
        return None
    source, dest = before_cast(op.source), before_cast(op.dest)
    dropped = rank_reduction_mask(static(op.sizes), source.type.shape, match_dynamic=True)
    if dropped is None:
        return None
    lists = op.offsets, with_sizes_of(source.type.shape, op.sizes, dropped), op.strides
    if rank_reduction_mask(static(lists[1]), source.type.shape) is None or not passes_bounds_test(
        dest.type.shape, *lists
    ):
        return None
    if not guard("same-axes", keeps_its_axes(op, lists[1], source.type), missing_in=ALL_RELEASES):
        return None
    return cast_to(op.type, rewriter.create(NAME, source, dest, *lists).result)


@pattern(NAME, upstream="InsertSliceOpSourceCastInserter")
def insert_slice_cast_source(op, rewriter):
    """insert_slice(s, d) with constant sizes -> insert_slice(cast(s), d)

    The new op is invalid until the folder of constant operands has made its sizes literals, so that step is included.
    """
    source = op.source.type
    if source.rank != op.type.rank or op.sizes.any(
        lambda size: when(size.is_constant, lambda: size.constant < 0, False)
    ):
        return None
    sizes = op.sizes.map(lambda size: when(size.is_constant, lambda: mixed(size.constant), size))
    type_ = ranked_tensor_type(static(sizes), source.element_type, source)
    if type_ == source:
        return None
    inside = stays_in_bounds(op.type.shape, op.offsets, sizes, op.strides)
    if not guard("in-bounds", inside, missing_in=since(21)):
        return None
    cast = rewriter.create("tensor.cast", type_, op.source)
    return rewriter.create(NAME, cast.result, op.dest, op.offsets, when(inside, sizes, op.sizes), op.strides)

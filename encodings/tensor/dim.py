"""The folds and patterns of `tensor.dim` and `tensor.rank`."""

from verify.api import (
    ALL_RELEASES,
    INDEX,
    MAIN,
    ONE_REWRITE,
    UP_TO_22,
    destination_style_op,
    erasing_cast,
    fold,
    guard,
    integer_attr,
    is_dynamic,
    mixed,
    pattern,
    release_in,
    when,
)

FOLD = "DimOp::fold"


@fold("tensor.rank", upstream="RankOp::fold")
def rank_of_ranked(op):
    """rank(t) -> the rank of its type"""
    return integer_attr(INDEX, op.tensor.type.rank) if op.tensor.type.has_rank else None


def known_axis(op):
    """The axis, if it is a constant that the type of the source has."""
    index = mixed(op.index)
    if not index.is_constant & op.source.type.is_ranked_tensor:
        return None
    return index.constant if (index.constant >= 0) & (index.constant < op.source.type.rank) else None


def dynamic_axis(op):
    axis = known_axis(op)
    return axis if axis is not None and is_dynamic(op.source.type.shape[axis]) else None


@fold("tensor.dim", upstream=FOLD)
def dim_static(op):
    """dim(t, i) -> the static size"""
    axis = known_axis(op)
    if axis is None or is_dynamic(op.source.type.shape[axis]):
        return None
    return integer_attr(INDEX, op.source.type.shape[axis])


@fold("tensor.dim", upstream=FOLD)
def dim_generate(op):
    """dim(generate(sizes), i) -> that size"""
    axis = dynamic_axis(op)
    generate = None if axis is None else op.source.defining_op("tensor.generate")
    return None if generate is None else generate.dynamic_size(axis)


@fold("tensor.dim", upstream=FOLD)
def dim_extract_slice(op):
    """dim(extract_slice(t, sizes), i) -> that size, if no axis is left out"""
    axis = dynamic_axis(op)
    part = None if axis is None else op.source.defining_op("tensor.extract_slice")
    if part is None or part.type.rank != part.source.type.rank or part.sizes[axis].is_literal:
        return None
    return part.sizes[axis].value


@fold("tensor.dim", upstream=FOLD)
def dim_erasing_cast(op):
    """dim(cast(t), i) -> dim(t, i), if the cast only forgets sizes"""
    cast = None if dynamic_axis(op) is None else erasing_cast(op.source)
    return None if cast is None else op.updated(source=cast.source)


@pattern("tensor.dim", upstream="DimOfCastOp")
def dim_cast(op, rewriter):
    """dim(cast(t), i) -> dim(t, i)"""
    cast = op.source.defining_op("tensor.cast")
    if cast is None:
        return None
    source = cast.source.type
    has_axes = when(source.has_rank, lambda: source.rank > 0, True)
    if not guard("nonzero-rank", has_axes, missing_in=ALL_RELEASES):
        return None
    return rewriter.create("tensor.dim", cast.source, op.index)


@pattern("tensor.dim", upstream="DimOfDestStyleOp")
def dim_destination(op, rewriter):
    """dim(op outs(d), i) -> dim(d, i)"""
    producer = destination_style_op(op.source)
    return None if producer is None else op.updated(source=producer.tied_init(op.source))


@pattern("tensor.dim", upstream="DimOfReshapeOp", flags=ONE_REWRITE)
def dim_reshape(op, rewriter):
    """dim(reshape(t, shape), i) -> extract(shape, i)"""
    reshape = op.source.defining_op("tensor.reshape")
    if reshape is None:
        return None
    element = reshape.shape.type.element_type
    has_bits = release_in(UP_TO_22) | when(element.is_index, True, lambda: element.width > 0)
    if not guard("nonzero-width", has_bits, missing_in=MAIN):
        return None
    size = rewriter.create("tensor.extract", reshape.shape, [op.index])
    return size if size.type.is_index else rewriter.create("arith.index_cast", INDEX, size.result)


@pattern("tensor.dim", upstream="FoldEmptyTensorWithDimOp")
def dim_empty(op, rewriter):
    """dim(empty(sizes), i) -> that size"""
    empty = op.source.defining_op("tensor.empty")
    axis = None if empty is None else dynamic_axis(op)
    return None if axis is None else empty.dynamic_size(axis)

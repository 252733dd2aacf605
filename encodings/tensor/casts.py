"""The folds and patterns of `tensor.cast` and `tensor.bitcast`."""

from verify.api import (
    ALL_RELEASES,
    UP_TO_22,
    fold,
    guard,
    is_dynamic,
    is_static,
    mixed,
    pattern,
    ranked_tensor_type,
    when,
)


@fold("tensor.cast", upstream="CastOp (interface fold)")
def cast_same_type(op):
    """cast(t) to the type of t -> t"""
    return op.source if op.source.type == op.type else None


@fold("tensor.bitcast", upstream="BitcastOp (interface fold)")
def bitcast_same_type(op):
    """bitcast(t) to the type of t -> t"""
    return op.source if op.source.type == op.type else None


@pattern("tensor.bitcast", upstream="ChainedTensorBitcast")
def bitcast_bitcast(op, rewriter):
    """bitcast(bitcast(t)) -> bitcast(t)"""
    inner = op.source.defining_op("tensor.bitcast")
    if inner is None:
        return None
    if not guard("compatible-shapes", inner.source.type.has_compatible_shape(op.type), missing_in=ALL_RELEASES):
        return None
    return rewriter.create("tensor.bitcast", op.type, inner.source)


def joined(a, b):
    """All that the two types say of a shape, or None if they disagree."""
    if not a.has_rank:
        return b
    if not b.has_rank:
        return a
    if not a.has_compatible_shape(b):
        return None
    return ranked_tensor_type(a.shape.map(lambda x, y: when(is_dynamic(x), y, x), b.shape), a.element_type)


@pattern("tensor.cast", upstream="ChainedTensorCast")
def cast_cast(op, rewriter):
    """cast(cast(t)) -> cast(t), if the type between them checks nothing that the other two do not"""
    inner = op.source.defining_op("tensor.cast")
    if inner is None:
        return None
    all_three = joined(joined(inner.source.type, inner.type), op.type)
    if all_three is None:
        return None
    outer_two = joined(inner.source.type, op.type)
    if outer_two is None or all_three != outer_two:
        return None
    return rewriter.create("tensor.cast", op.type, inner.source)


@pattern("tensor.cast", upstream="FoldEmptyTensorWithCastOp")
def cast_empty(op, rewriter):
    """cast(empty(sizes)) -> empty(sizes), with the static sizes of the cast"""
    if not op.can_fold_into_producer:
        return None
    empty = op.source.defining_op("tensor.empty")
    if empty is None:
        return None
    if empty.mixed_sizes.any(lambda size, dim: size.is_literal & (size.static != dim), op.type.shape):
        return None
    sizes = empty.mixed_sizes.map(lambda size, dim: when(is_static(dim), mixed(dim), size), op.type.shape)
    report = "https://github.com/llvm/llvm-project/pull/187963"
    if not guard("no-encoding", ~op.type.has_encoding, missing_in=UP_TO_22, report=report):
        return None
    return rewriter.create("tensor.empty", sizes, op.type.element_type)

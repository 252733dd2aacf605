"""The folds and patterns of `linalg.transpose` and `linalg.broadcast`."""

from verify.api import (
    ALL_RELEASES,
    ONE_REWRITE,
    cast_to,
    fold,
    guard,
    invert_permutation,
    mixed_sizes,
    pattern,
    seq,
    since,
)

TRANSPOSE, BROADCAST = "linalg.transpose", "linalg.broadcast"


@fold(TRANSPOSE, upstream="TransposeOp::fold")
def transpose_identity(op):
    """transpose(t) by the identity -> t"""
    if op.permutation != seq(op.permutation.size):
        return None
    return op.input if guard("same-type", op.input.type == op.type, missing_in=ALL_RELEASES) else None


@pattern(TRANSPOSE, upstream="FoldTransposeWithTranspose", flags=ONE_REWRITE, releases=since(20))
def transpose_transpose(op, rewriter):
    """transpose(transpose(t) by p) by q -> transpose(t) by p[q]"""
    inner = op.input.defining_op(TRANSPOSE)
    if inner is None:
        return None
    return rewriter.create(TRANSPOSE, inner.input, op.init, op.permutation.map(lambda axis: inner.permutation[axis]))


@pattern(TRANSPOSE, upstream="SwapTransposeWithBroadcast", flags=ONE_REWRITE, releases=since(20))
def transpose_broadcast(op, rewriter):
    """transpose(broadcast(t)) -> broadcast(transpose(t))

    A transpose of rank 0 crashes the verifier, unless the driver goes on to fold it away.
    """
    broadcast = op.input.defining_op(BROADCAST)
    if broadcast is None or not op.input.has_one_use:
        return None
    added, source = broadcast.dimensions, broadcast.input
    kept = op.permutation.filter(lambda axis: ~added.contains(axis))
    permutation = kept.map(lambda axis: axis - added.count(lambda other: other < axis))
    inverse = invert_permutation(op.permutation)
    if not guard("has-axes", ~permutation.empty, missing_in=since(20)):
        return None
    sizes = mixed_sizes(source)
    init = rewriter.create("tensor.empty", permutation.map(lambda axis: sizes[axis]), source.type.element_type)
    source = rewriter.create(TRANSPOSE, source, init.result, permutation).result
    return rewriter.create(BROADCAST, source, op.init, added.map(lambda axis: inverse[axis]))


@pattern(BROADCAST, upstream="FoldBroadcasts", releases=since(22))
def broadcast_broadcast(op, rewriter):
    """broadcast(broadcast(t)) -> broadcast(t)"""
    inner = op.input.defining_op(BROADCAST)
    if inner is None:
        return None
    kept = seq(op.type.rank).filter(lambda axis: ~op.dimensions.contains(axis))
    added = op.dimensions + inner.dimensions.map(lambda axis: kept[axis])
    return rewriter.create(BROADCAST, inner.input, op.init, added.take_front(op.type.rank).sorted())


@pattern(BROADCAST, upstream="EraseIdentityLinalgOp")
def broadcast_nothing(op, rewriter):
    """broadcast(t) along no axis -> cast(t)"""
    return cast_to(op.type, op.input) if op.dimensions.empty else None

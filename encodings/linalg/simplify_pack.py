"""`SimplifyPackToExpandShape`."""

from verify.api import SmallVector, all_of, guard, is_dynamic, pattern, reassociation_for_collapse


def has_one_long_axis(op):
    def is_long(size):
        return is_dynamic(size) | (size > 1)

    return (op.source.type.shape.count(is_long) <= 1) & (op.tiles.count(lambda tile: is_long(tile.static)) <= 1)


def has_one_tile_only(op):
    return op.type.shape.take_front(op.type.rank - op.tiles.size).all(lambda size: size == 1)


@pattern(
    "linalg.pack",
    upstream="SimplifyPackToExpandShape",
    flags="--test-linalg-transform-patterns=test-simplify-pack-unpack-patterns",
    releases=22,
    max_rank=1,
)
def pack_to_expand_shape(op, rewriter):
    """pack(t) that moves no element -> expand_shape(t)

    Upstream lacks the guard "own-axes" too, but only a source of rank 2 or more needs it. The pattern has no pass
    but a test pass, which only the build of 22 has.
    """
    if op.has_padding_value:
        return None
    tiled, order = ([int(axis) for axis in axes] for axes in (op.inner_dims_pos, op.outer_dims_perm))
    innermost = order == sorted(order) and tiled == [len(op.source.type.shape) - 1]
    if not (innermost or has_one_long_axis(op) or (tiled == list(range(len(tiled))) and has_one_tile_only(op))):
        return None
    groups = reassociation_for_collapse(op.type.shape, op.source.type.shape)
    if groups is None:
        return None
    if not guard("same-element-type", op.source.type.element_type == op.type.element_type, missing_in=22):
        return None
    parts = [SmallVector(op.type.shape[axis] for axis in group) for group in groups]
    if not guard("one-dynamic-size", all_of(part.count(is_dynamic) <= 1 for part in parts), missing_in=22):
        return None
    if not guard("no-zero-size", ~(op.type.shape.any(is_dynamic) & op.type.shape.contains(0)), missing_in=22):
        return None
    # For each packed axis, the axis of the source that it is part of.
    rank = len(op.source.type.shape)
    owners = (order or list(range(rank))) + tiled
    own = all_of(
        owners[axis] == number or op.type.shape[axis] == 1 for number, group in enumerate(groups) for axis in group
    )
    if not guard("own-axes", own):
        return None
    return rewriter.create("tensor.expand_shape", op.type, op.source, groups)

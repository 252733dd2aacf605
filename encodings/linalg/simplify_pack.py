"""`SimplifyPackToExpandShape`."""

from _relayout import has_identity_permutation

from verify.api import *


def tiles_the_last_axis(op):
    return has_identity_permutation(op) & (op.inner_dims_pos == [op.source.type.rank - 1])


def has_one_long_axis(op):
    def is_long(size):
        return is_dynamic(size) | (size > 1)

    return (op.source.type.shape.count(is_long) <= 1) & (op.tiles.count(lambda tile: is_long(tile.static)) <= 1)


def is_like_a_pad(op):
    outer = op.type.shape.take_front(op.source.type.rank)
    return (op.inner_dims_pos == seq(op.tiles.size)) & outer.all(lambda size: size == 1)


@pattern(
    "linalg.pack",
    upstream="SimplifyPackToExpandShape",
    flags="--test-linalg-transform-patterns=test-simplify-pack-unpack-patterns",
    max_rank=2,
)
def pack_to_expand_shape(op, rewriter):
    """pack(t) that moves no element -> expand_shape(t)"""
    if op.has_padding_value or not tiles_the_last_axis(op) | has_one_long_axis(op) | is_like_a_pad(op):
        return None
    groups = reassociation_for_collapse(op.type.shape, op.source.type.shape)
    if groups is None:
        return None
    if not guard("same-element-type", op.source.type.element_type == op.type.element_type, missing_in=since(21)):
        return None
    parts = [SmallVector(op.type.shape[axis] for axis in group) for group in groups]
    if not guard("one-dynamic-size", all_of(part.count(is_dynamic) <= 1 for part in parts), missing_in=since(21)):
        return None
    divisible = all_of(~(part.any(is_dynamic) & part.contains(0)) for part in parts)
    if not guard("no-zero-size", divisible, missing_in=since(21)):
        return None
    return rewriter.create("tensor.expand_shape", op.type, op.source, groups)

"""`FoldOrthogonalPaddings`."""

from _common import static
from _padding import has_padded_type

from verify.api import ALL_RELEASES, ONE_REWRITE, guard, is_one, is_zero, mixed, pattern, since, stays_in_bounds, when


def slice_under(pad):
    """The slice that `pad` pads, if it has unit strides, and `pad` adds only at the high end."""
    part = pad.source.defining_op("tensor.extract_slice")
    return part if part is not None and part.strides.all(is_one) & pad.low.all(is_zero) else None


def padding_constant(pad):
    value = pad.constant_padding_value
    return None if value is None else value.constant


@pattern("tensor.pad", upstream="FoldOrthogonalPaddings", flags=ONE_REWRITE)
def pad_orthogonal(op, rewriter):
    """pad(slice(pad(slice(t)))) -> pad(slice(t)), if the two pads grow different axes"""
    inner = slice_under(op)
    outer_pad = None if inner is None else inner.source.defining_op("tensor.pad")
    outer = None if outer_pad is None or outer_pad.nofold else slice_under(outer_pad)
    if outer is None or outer.source.type.rank != op.source.type.rank:
        return None
    value, outer_value = padding_constant(op), padding_constant(outer_pad)
    if value is None or outer_value is None or value != outer_value:
        return None
    inner_grows, outer_grows = (pad.high.map(lambda amount: ~is_zero(amount)) for pad in (op, outer_pad))
    if inner_grows.any(lambda a, b: a & b, outer_grows):
        return None
    from_outer = inner_grows.map(lambda grows, offset: ~grows & is_zero(offset), inner.offsets)
    from_inner = outer_grows.map(lambda grows, offset: ~grows & is_zero(offset), outer.offsets)
    if not from_outer.all(lambda a, b: a | b, from_inner):
        return None
    if not outer_grows.all(
        lambda grows, size, dim: ~grows | size.is_constant_equal_to(dim), inner.sizes, inner.source.type.shape
    ):
        return None
    offsets = from_outer.map(when, outer.offsets, inner.offsets)
    sizes = outer_grows.map(when, outer.sizes, inner.sizes)
    high = inner_grows.map(
        lambda a, b, own, other: when(a, own, when(b, other, mixed(0))), outer_grows, op.high, outer_pad.high
    )
    if not guard(
        "in-bounds", stays_in_bounds(outer.source.type.shape, offsets, sizes, inner.strides), missing_in=since(21)
    ):
        return None
    if not guard(
        "sizes-agree", has_padded_type(static(sizes), static(op.low), static(high), op.type), missing_in=ALL_RELEASES
    ):
        return None
    part = rewriter.create("tensor.extract_slice", None, outer.source, offsets, sizes, inner.strides)
    return rewriter.create("tensor.pad", op.type, part.result, op.low, high, op.body, op.nofold)

"""The folds and patterns of `tensor.pad`."""

from _common import static
from _padding import fits_type, has_padded_type, padded_size

from verify.api import (
    ALL_RELEASES,
    DYNAMIC,
    MAIN,
    ONE_REWRITE,
    UP_TO_22,
    add_overflows,
    always_runs,
    any_of,
    erasing_cast,
    fold,
    folded_sum,
    guard,
    is_dynamic,
    is_static,
    is_zero,
    mixed,
    only_user,
    pattern,
    ranked_tensor_type,
    release_in,
    since,
    when,
)

NAME = "tensor.pad"


def same_element(a, b):
    """The verifier does not compare the element types of a pad's source and result."""
    return guard("same-element-type", a.element_type == b.element_type, missing_in=ALL_RELEASES)


@fold(NAME, upstream="PadOp::fold")
def pad_same_type(op):
    """pad(t) to the static type of t -> t"""
    return op.source if op.type.has_static_shape & (op.source.type == op.type) & ~op.nofold else None


@pattern(NAME, upstream="FoldStaticZeroPadding")
def pad_zero(op, rewriter):
    """pad(t) by 0 -> cast(t)"""
    if not op.low.all(is_zero) & op.high.all(is_zero) & ~op.nofold:
        return None
    if not same_element(op.source.type, op.type):
        return None
    if not guard("sizes-agree", op.source.type.has_compatible_shape(op.type), missing_in=ALL_RELEASES):
        return None
    return rewriter.create("tensor.cast", op.type, op.source)


@pattern(NAME, upstream="FoldSourceTensorCast", flags=ONE_REWRITE)
def pad_cast(op, rewriter):
    """pad(cast(t)) -> pad(t), or first cast(pad(cast(t))) with the sizes that follow from t"""
    cast = erasing_cast(op.source)
    if cast is None:
        return None
    source, low, high = cast.source.type, static(op.low), static(op.high)
    if not same_element(source, op.type):
        return None
    if not guard("sizes-agree", fits_type(source.shape, low, high, op.type), missing_in=ALL_RELEASES):
        return None
    type_ = ranked_tensor_type(source.shape.map(padded_size, low, high, op.type.shape), source.element_type)
    if type_ == op.type:
        return op.updated(source=cast.source)
    pad = rewriter.create(NAME, type_, op.source, op.low, op.high, op.body, op.nofold)
    return rewriter.create("tensor.cast", op.type, pad.result)


@pattern(NAME, upstream="FoldTargetTensorCast")
def cast_pad(op, rewriter):
    """cast(pad(t)) -> pad(t) with the type of the cast, in the place of the old pad"""
    cast = only_user(op, "tensor.cast")
    if cast is None or not cast.can_fold_into_producer:
        return None
    if not guard("cast-runs", always_runs(cast), missing_in=ALL_RELEASES):
        return None
    return rewriter.replace(cast, rewriter.create(NAME, cast.type, op.source, op.low, op.high, op.body, op.nofold))


def folded(amount):
    """After 22 a negative constant stays an operand."""
    folds = amount.is_constant & (release_in(UP_TO_22) | (amount.constant_or(0) >= 0))
    return when(folds, lambda: mixed(amount.constant), amount)


@pattern(NAME, upstream="FoldStaticPadding")
def pad_constant_amounts(op, rewriter):
    """pad(t) by constants -> cast(pad(t) by literals), with static sizes"""
    marked = any_of(
        side.any(lambda amount: is_dynamic(folded(amount).static) & folded(amount).is_literal)
        for side in (op.low, op.high)
    )
    if not guard("no-dynamic-marker", ~marked, missing_in=UP_TO_22):
        return None
    amounts = op.low.map(folded), op.high.map(folded)
    low, high = map(static, amounts)
    source = op.source.type
    if not guard("sizes-agree", fits_type(source.shape, low, high, op.type), missing_in=ALL_RELEASES):
        return None
    shape = op.type.shape.map(
        lambda size, dim, before, after: when(is_dynamic(size), lambda: padded_size(dim, before, after, size), size),
        source.shape,
        low,
        high,
    )
    if shape == op.type.shape:
        return None
    pad = rewriter.create(
        NAME, ranked_tensor_type(shape, op.type.element_type), op.source, *amounts, op.body, op.nofold
    )
    return rewriter.create("tensor.cast", op.type, pad.result)


def sum_overflows(a, b):
    return a.is_constant & b.is_constant & add_overflows(a.constant_or(0), b.constant_or(0))


def constant_sum(a, b, otherwise=DYNAMIC):
    """The literal that `folded_sum` gives."""
    folds = a.is_constant & b.is_constant & ~sum_overflows(a, b)
    return when(folds, lambda: a.constant + b.constant, otherwise)


def is_dynamic_marker(a, b):
    return is_dynamic(constant_sum(a, b, 0))


@pattern(NAME, upstream="FoldConsecutiveConstantPadding", flags=ONE_REWRITE, releases=since(20))
def pad_pad(op, rewriter):
    """pad(pad(t)) with one value -> pad(t) by the sums"""
    inner = None if op.nofold else op.source.defining_op(NAME)
    if inner is None or inner.nofold:
        return None
    value, inner_value = op.constant_padding_value, inner.constant_padding_value
    if value is None or inner_value is None or value != inner_value:
        return None
    low, high = op.low.map(constant_sum, inner.low), op.high.map(constant_sum, inner.high)
    negative = any_of(sums.any(lambda size: is_static(size) & (size < 0)) for sums in (low, high))
    if not guard("no-negative-amount", release_in(UP_TO_22) | ~negative, missing_in=MAIN):
        return None
    sides = (op.low, inner.low), (op.high, inner.high)
    overflows = any_of(ours.any(sum_overflows, theirs) for ours, theirs in sides)
    if not guard("no-overflow", ~overflows | release_in(MAIN), missing_in=(20, 21, 22)):
        return None
    marks = any_of(ours.any(is_dynamic_marker, theirs) for ours, theirs in sides)
    if not guard("no-dynamic-marker", ~marks, missing_in=since(20)):
        return None
    if not guard("sizes-agree", has_padded_type(inner.source.type.shape, low, high, op.type), missing_in=since(20)):
        return None
    low, high = op.low.map(folded_sum, inner.low), op.high.map(folded_sum, inner.high)
    return rewriter.create(NAME, op.type, inner.source, low, high, op.body, op.nofold)

"""`FoldInsertPadIntoFill`."""

from verify.api import (
    ALL_RELEASES,
    MAIN,
    ONE_REWRITE,
    UP_TO_22,
    add_overflows,
    all_of,
    folded_sum,
    guard,
    is_one,
    is_zero,
    mixed_sizes,
    pattern,
    producer_chain,
    release_in,
    seq,
    slice_end_overflows,
    stays_in_bounds,
    when,
)

INSERT = "tensor.insert_slice"


def is_literal(op, axis):
    return all_of(entries[axis].is_literal for entries in op.lists)


def last_position(op, axis):
    offset, size, stride = (entries[axis].static for entries in op.lists)
    return offset + (size - 1) * stride


def is_disjoint(a, b):
    def on_axis(axis):
        def apart():
            return (last_position(a, axis) < b.offsets[axis].static) | (last_position(b, axis) < a.offsets[axis].static)

        return when(is_literal(a, axis) & is_literal(b, axis), apart, False)

    return seq(a.type.rank).any(on_axis)


def ascends(op):
    """Whether the last position of each literal axis is its highest, and can be computed."""

    def on_axis(axis):
        offset, size, stride = (entries[axis].static for entries in op.lists)
        return ~is_literal(op, axis) | ((stride >= 0) & ~slice_end_overflows(offset, size, stride))

    return seq(op.type.rank).all(on_axis)


def keeps_its_rank(insert):
    return insert.source.type.rank == insert.type.rank


@pattern(INSERT, name="linalg.insert-pad-into-fill", upstream="FoldInsertPadIntoFill", flags=ONE_REWRITE, max_rank=2)
def insert_pad_into_fill(op, rewriter):
    """insert_slice(pad(t) with v, inserts elsewhere into fill(v)) -> insert_slice(t), past the low padding"""
    pad = op.source.defining_op("tensor.pad")
    if pad is None or not keeps_its_rank(op):
        return None
    first = op.dest
    for earlier in producer_chain(op.dest, INSERT, "dest", at_most=1):
        if not keeps_its_rank(earlier):
            return None
        if not guard("ascending-slices", ascends(op) & ascends(earlier), missing_in=ALL_RELEASES):
            return None
        if not is_disjoint(op, earlier):
            return None
        first = earlier.dest
    fill = first.defining_op("linalg.fill")
    value = None if fill is None else pad.constant_padding_value
    if value is None or fill.input != value:
        return None
    if not guard("same-element-type", pad.source.type.element_type == pad.type.element_type, missing_in=ALL_RELEASES):
        return None
    if not guard(
        "unit-strides",
        pad.low.all(lambda low, stride: is_zero(low) | is_one(stride), op.strides),
        missing_in=ALL_RELEASES,
    ):
        return None
    if not guard("no-overflow", ~pad.low.any(sum_overflows, op.offsets) | release_in(MAIN), missing_in=UP_TO_22):
        return None
    legal = seq(op.type.rank).all(lambda axis: is_legal_slice(op, pad, axis))
    if not guard("legal-slice", legal, missing_in=ALL_RELEASES):
        return None
    return rewriter.create(
        INSERT, pad.source, op.dest, pad.low.map(folded_sum, op.offsets), mixed_sizes(pad.source), op.strides
    )


def sum_overflows(a, b):
    return a.is_constant & b.is_constant & add_overflows(a.constant_or(0), b.constant_or(0))


def is_legal_slice(op, pad, axis):
    """Whether the verifier accepts the new slice on one axis, if its offset is a literal."""
    low, offset = pad.low[axis], op.offsets[axis]

    def is_legal():
        start, size, dim = low.constant + offset.constant, pad.source.type.shape[axis], op.type.shape[axis]
        inside = stays_in_bounds([dim], [start], [size], [op.strides[axis]])
        return (start >= 0) & inside

    def folded():
        return when(add_overflows(low.constant, offset.constant), True, is_legal)

    return when(low.is_constant & offset.is_constant, folded, True)

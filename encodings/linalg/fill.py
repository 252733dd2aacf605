"""The patterns that absorb an op into the `linalg.fill` that it reads."""

from verify.api import (
    ALL_RELEASES,
    MAIN,
    UP_TO_22,
    add_overflows,
    cast_to,
    concat_type,
    folded_sum,
    guard,
    is_dynamic,
    is_static,
    mixed,
    mixed_size,
    pattern,
    release_in,
    seq,
    since,
    up_to,
    when,
)

FILL = "linalg.fill"
BEFORE_22 = up_to(21)
"""Until then a fill could convert its scalar."""


def define_reshape(name):
    short = name.removeprefix("tensor.").removesuffix("_shape")

    @pattern(
        name,
        name=f"linalg.{short}-fill",
        upstream="FoldFillWithTensorReshape",
        summary=f"{short}(fill(v, d)) -> fill(v, {short}(d))",
    )
    def reshape_fill(op, rewriter):
        fill = op.source.defining_op(FILL)
        if fill is None:
            return None
        return rewriter.create(FILL, fill.input, rewriter.insert(op.updated(source=fill.init)).result)


define_reshape("tensor.expand_shape")
define_reshape("tensor.collapse_shape")


@pattern("tensor.extract", name="linalg.extract-fill", upstream="FoldFillWithTensorExtract")
def extract_fill(op, rewriter):
    """extract(fill(v)) -> v"""
    fill = op.tensor.defining_op(FILL)
    if fill is None or not guard(
        "same-type",
        fill.input.type == op.type,
        missing_in=BEFORE_22,
        report="https://github.com/llvm/llvm-project/pull/169567",
    ):
        return None
    return fill.input


@pattern("linalg.transpose", upstream="FoldFillWithTranspose")
def transpose_fill(op, rewriter):
    """transpose(fill(v)) into d -> fill(v, d)"""
    fill = op.input.defining_op(FILL)
    return None if fill is None else rewriter.create(FILL, fill.input, op.init)


@pattern("linalg.copy", upstream="FoldFillWithCopy (1)")
def copy_fill(op, rewriter):
    """copy(fill(v)) into d -> fill(v, d)"""
    fill = op.input.defining_op(FILL)
    if fill is None:
        return None
    if not guard("same-element-type", fill.type.element_type == op.type.element_type, missing_in=ALL_RELEASES):
        return None
    return rewriter.create(FILL, fill.input, op.init)


@pattern("linalg.copy", upstream="FoldFillWithCopy (2)")
def copy_into_fill(op, rewriter):
    """copy(t) into fill(v, d) -> copy(t) into d, with the default cast"""
    fill = op.init.defining_op(FILL)
    if fill is None:
        return None
    converts = op.input.type.element_type != op.type.element_type
    if not guard("signed-cast", ~(op.is_unsigned & converts), missing_in=ALL_RELEASES):
        return None
    return rewriter.create("linalg.copy", op.input, fill.init)


def fits_64_bits(value):
    return (
        ~value.attribute.is_integer
        | value.type.is_index
        | when(value.type.is_integer, lambda: value.type.width <= 64, True)
    )


@pattern("linalg.pack", upstream="FoldFillWithPack")
def pack_fill(op, rewriter):
    """pack(fill(v)) into d, with v or nothing for padding -> fill(v, d)"""
    fill = op.source.defining_op(FILL)
    if fill is None:
        return None
    if op.has_padding_value:
        padding = op.padding[0]
        if not guard("narrow-constants", fits_64_bits(padding) & fits_64_bits(fill.input), missing_in=since(21)):
            return None
        if not mixed(padding).is_equal_constant_or_value(mixed(fill.input)):
            return None
    if not op.dest.has_one_use:
        return None
    if not guard("same-element-type", fill.type.element_type == op.type.element_type, missing_in=since(21)):
        return None
    return rewriter.create(FILL, fill.input, op.dest)


def is_same_scalar(a, b):
    """As `OpFoldResult`s: equal attributes, or one value."""
    if a.is_constant | b.is_constant:
        return a.is_constant & b.is_constant and a.constant == b.constant
    return a == b


@pattern("tensor.concat", name="linalg.concat-fills", upstream="FoldConcatsOfFill", releases=since(20))
def concat_fills(op, rewriter):
    """concat(fill(v, a), fill(v, b)) -> fill(v, concat(a, b)), of the inferred type"""
    fills = []
    for value in op.inputs:
        fill = value.defining_op(FILL)
        if fill is None or (fills and not is_same_scalar(fill.input, fills[0].input)):
            return None
        fills.append(fill)
    inits = [fill.init for fill in fills]
    if not guard("same-type", concat_type(op.dim, [init.type for init in inits]) == op.type, missing_in=ALL_RELEASES):
        return None
    return rewriter.create(FILL, fills[0].input, rewriter.create("tensor.concat", None, op.dim, inits).result)


@pattern("tensor.pad", name="linalg.pad-fill", upstream="FoldFillWithPad")
def pad_fill(op, rewriter):
    """pad(fill(v)) with v -> cast(fill(v, empty))"""
    fill = op.source.defining_op(FILL)
    value = None if fill is None else op.constant_padding_value
    if value is None or fill.input != value:
        return None

    def is_size(dim, low, high, result):
        known = is_dynamic(result) & is_static(dim) & low.is_constant & high.is_constant
        return ~known | ((low.constant_or(0) >= 0) & (high.constant_or(0) >= 0))

    legal = op.source.type.shape.all(is_size, op.low, op.high, op.type.shape)
    if not guard("no-negative-amount", legal, missing_in=since(21)):
        return None

    def overflows(dim, low, high, result):
        known = is_dynamic(result) & is_static(dim) & low.is_constant & high.is_constant
        before, after = low.constant_or(0), high.constant_or(0)
        return known & when(add_overflows(dim, before), True, lambda: add_overflows(dim + before, after))

    fits = ~op.source.type.shape.any(overflows, op.low, op.high, op.type.shape)
    if not guard("no-overflow", fits | release_in(MAIN), missing_in=UP_TO_22):
        return None

    def size(axis, result, low, high):
        return when(is_static(result), mixed(result), lambda: folded_sum(mixed_size(op.source, axis), low, high))

    sizes = seq(op.type.rank).map(size, op.type.shape, op.low, op.high)
    empty = rewriter.create("tensor.empty", sizes, op.type.element_type)
    return cast_to(op.type, rewriter.create(FILL, value, empty.result).result)

"""Steps that the patterns of both slice ops share."""

from _common import static

from verify.api import (
    DYNAMIC,
    UP_TO_22,
    any_of,
    guard,
    is_in_bounds_slice,
    is_one,
    is_zero,
    mixed,
    ranked_tensor_type,
    release_in,
    seq,
    since,
    slice_overflows,
    when,
)

FIX = "https://github.com/llvm/llvm-project/pull/223609"


def is_whole(op, type_):
    """`foldIdentityOffsetSizeAndStrideOpInterface`."""
    sized = op.sizes.all(lambda size, dim: size.is_constant_equal_to(dim), type_.shape)
    return op.offsets.all(is_zero) & sized & op.strides.all(is_one)


def have_same_lists(a, b):
    """`isSameAs`: entry by entry the same literal, or the same value."""
    return (a.offsets == b.offsets) & (a.sizes == b.sizes) & (a.strides == b.strides)


def has_constant_operand(op):
    return any_of(entries.any(lambda entry: entry.is_constant & ~entry.is_literal) for entries in op.lists)


def passes_bounds_test(shape, *lists):
    """The test that several patterns have made since 21."""
    if not release_in(since(21)):
        return True
    if not guard("no-overflow", ~slice_overflows(shape, *lists), missing_in=since(21)):
        return False
    return is_in_bounds_slice(shape, *lists)


def folds(entry, least):
    """Whether `foldDynamicIndexList` makes `entry` a literal. It takes any constant for an integer."""
    is_taken = ~entry.is_literal & (entry.is_constant | entry.is_poison | entry.is_foreign)
    return when(is_taken, lambda: entry.constant >= least, False)


def folded_lists(op):
    """The lists, with the constants of the first that has any made literals. None if there is none."""
    has_poison = any_of(entries.any(lambda entry: entry.is_poison) for entries in op.lists)
    if not guard("no-poison", ~has_poison, missing_in=UP_TO_22, report=FIX):
        return None
    has_foreign = any_of(entries.any(lambda entry: entry.is_foreign) for entries in op.lists)
    if not guard("builtin-attributes", ~has_foreign, missing_in=UP_TO_22):
        return None
    if not guard(
        "no-dynamic-marker",
        ~op.strides.any(lambda stride: stride.is_constant_equal_to(DYNAMIC)),
        missing_in=UP_TO_22,
        report=FIX,
    ):
        return None
    lists = list(op.lists)
    for number, least in enumerate((0, 0, DYNAMIC)):
        taken = lists[number].map(lambda entry: folds(entry, least))
        if taken.contains(True):
            lists[number] = lists[number].map(
                lambda entry, takes: when(takes, lambda: mixed(entry.constant), entry), taken
            )
            return lists
    return None


def canonical_type(rank, whole, sizes):
    """`inferCanonicalRankReducedResultType`: it leaves out the first sizes of 1, and with them the encoding."""
    dims, extra = static(sizes), sizes.size - rank
    kept = seq(dims.size).filter(lambda i: (dims[i] != 1) | (dims.take_front(i).count(lambda dim: dim == 1) >= extra))
    shape = kept.map(lambda axis: dims[axis])
    return when(
        extra > 0, ranked_tensor_type(shape, whole.element_type), ranked_tensor_type(shape, whole.element_type, whole)
    )


def kept_sizes(op, sizes):
    """Those of `sizes` whose axes `op` does not leave out."""
    dropped = op.dropped_axes
    return seq(sizes.size).filter(lambda axis: ~dropped[axis]).map(lambda axis: sizes[axis])


def keeps_its_axes(op, sizes, type_):
    """Whether `type_` has the sizes of the axes that `op` keeps."""
    return static(kept_sizes(op, sizes)) == type_.shape

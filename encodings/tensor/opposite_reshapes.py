"""The patterns that merge a `tensor.expand_shape` and a `tensor.collapse_shape`."""

from math import prod

from _groups import COLLAPSE, EXPAND, dims_of, groups_of, has_legal_product, has_one_split

from verify.api import (
    ALL_RELEASES,
    MAIN,
    UP_TO_22,
    Int64,
    SmallVector,
    all_of,
    constant_index,
    guard,
    is_dynamic,
    is_static,
    mixed,
    pattern,
    reassociation_for_collapse,
    release_in,
    since,
    when,
)


def regrouped(fine, coarse):
    """For each of the `coarse` groups, the numbers of the `fine` ones in it. None if one is split."""
    ends = [group[-1] for group in fine]
    if not {group[-1] for group in coarse} <= set(ends):
        return None
    return [[number for number, end in enumerate(ends) if end in group] for group in coarse]


def known_product(sizes):
    return prod((size.constant for size in sizes if size.is_constant), start=Int64(1))


def multiplied(rewriter, sizes):
    """A literal if all of `sizes` are constant. Else the others are multiplied at run time, then by the rest."""
    values = [size.value for size in sizes if not size.is_constant]
    known = known_product(sizes)
    if not values:
        return mixed(known)
    total = values[0]
    for value in values[1:]:
        total = rewriter.create("arith.muli", total, value).result
    return mixed(when(known == 1, total, lambda: rewriter.create("arith.muli", total, constant_index(known)).result))


@pattern(COLLAPSE, upstream="ComposeCollapseOfExpandOp", releases=since(21), max_rank=3)
def collapse_expand_merged(op, rewriter):
    """collapse(expand(t)) -> collapse(t), expand(t) or cast(t)"""
    expand = op.source.defining_op(EXPAND)
    if expand is None:
        return None
    source, expanded, collapsed = expand.source, groups_of(expand), groups_of(op)
    groups = regrouped(expanded, collapsed) if len(expanded) > len(collapsed) else regrouped(collapsed, expanded)
    if groups is None or source.type == op.type:
        return None
    if len(expanded) == len(collapsed):
        return rewriter.create("tensor.cast", op.type, source)
    if len(expanded) > len(collapsed):
        return rewriter.create(COLLAPSE, op.type, source, groups)
    parts = [SmallVector(expand.output_shape[axis] for axis in group) for group in collapsed]
    legal = all_of(has_legal_product([size.constant for size in part if size.is_constant]) for part in parts)
    if not guard("no-overflow", legal, missing_in=since(21)):
        return None
    as_typed = all_of(
        part.all(lambda size: size.is_constant) == is_static(dim)
        for part, dim in zip(parts, op.type.shape, strict=True)
    )
    if not guard("sizes-as-typed", release_in(UP_TO_22) | as_typed, missing_in=MAIN):
        return None
    if not guard("no-dynamic-marker", all_of(~is_dynamic(known_product(part)) for part in parts), missing_in=since(21)):
        return None
    return rewriter.create(EXPAND, op.type, source, groups, [multiplied(rewriter, part) for part in parts])


def collapsing_groups(long, long_groups, short, short_groups):
    """Groups that collapse the type `long` to `short`, found within each pair of the given ones."""
    if not long_groups:
        return reassociation_for_collapse(long.shape, short.shape)
    groups = []
    for ours, theirs in zip(long_groups, short_groups, strict=True):
        a, b = dims_of(long, ours), dims_of(short, theirs)
        if len(ours) < len(theirs) or (a.count(is_dynamic) >= 2) & (b.count(is_dynamic) >= 2):
            return None
        if len(ours) == len(theirs):
            inner = [[axis] for axis in range(len(ours))] if a == b else None
        else:
            inner = reassociation_for_collapse(a, b)
        if inner is None:
            return None
        groups += [[ours[axis] for axis in group] for group in inner]
    return groups


@pattern(EXPAND, upstream="ComposeExpandOfCollapseOp", releases=since(21), max_rank=3)
def expand_collapse_merged(op, rewriter):
    """expand(collapse(t)) -> collapse(t) or expand(t)"""
    collapse = op.source.defining_op(COLLAPSE)
    if collapse is None or collapse.source.type.rank == op.type.rank:
        return None
    source, ends = collapse.source, [(collapse.source.type, groups_of(collapse)), (op.type, groups_of(op))]
    shrinks = bool(source.type.rank > op.type.rank)
    long, short = ends if shrinks else reversed(ends)
    groups = collapsing_groups(*long, *short)
    if groups is None:
        return None
    if not guard(
        "no-zero-size",
        all_of(len(group) == 1 or has_one_split(dims_of(short[0], group)) for group in short[1]),
        missing_in=ALL_RELEASES,
    ):
        return None
    if shrinks:
        return rewriter.create(COLLAPSE, op.type, source, groups)
    return rewriter.create(EXPAND, op.type, source, groups, op.output_shape)

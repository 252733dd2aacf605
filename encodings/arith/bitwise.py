"""Folds of `arith.andi` and `arith.ori` that look at a nested op."""

from _common import both_ways, same_type, static_shape

from verify.api import ALL_RELEASES, fold, is_all_ones, zero_attr


def complement_of_other(op):
    """The `xori(x, -1)` that is one operand of `op`, where the other is `x`."""
    for x, nested in both_ways(op):
        inner = nested.defining_op("arith.xori")
        if inner and inner.lhs == x and is_all_ones(inner.rhs):
            return inner
    return None


@fold("arith.andi", upstream="AndIOp::fold")
def andi_complement(op):
    """andi(x, xori(x, -1)) -> 0, in either order"""
    return zero_attr(op.type) if complement_of_other(op) and static_shape(op.type, ALL_RELEASES) else None


@fold("arith.ori", upstream="OrIOp::fold")
def ori_complement(op):
    """ori(x, xori(x, -1)) -> -1, in either order"""
    inner = complement_of_other(op)
    return inner.rhs if inner and same_type(inner.rhs.type, op) else None


@fold("arith.andi", upstream="AndIOp::fold (foldAndIofAndI)")
def andi_andi(op):
    """andi(x, andi(x, y)) -> andi(x, y), in all four orders"""
    for x, nested in both_ways(op):
        inner = nested.defining_op("arith.andi")
        if inner and (inner.lhs == x or inner.rhs == x):
            return nested if same_type(nested.type, op) else None
    return None

"""Folds and patterns of the ops with a carry, a borrow or a high half."""

from verify.api import MAIN, fold, guard, zero_attr

FIX = "https://github.com/llvm/llvm-project/pull/212072"


@fold("arith.subui_extended", upstream="SubUIExtendedOp::fold", releases=MAIN)
def subui_extended_self(op):
    """subui_extended(x, x) -> 0, false"""
    if op.lhs != op.rhs:
        return None
    difference, borrow = (result.type for result in op.results)
    if not guard("static-shape", difference.is_scalar | difference.has_static_shape, report=FIX):
        return None
    if not guard("same-shape", borrow.has_same_shape(difference), missing_in=MAIN):
        return None
    return zero_attr(difference), zero_attr(borrow)

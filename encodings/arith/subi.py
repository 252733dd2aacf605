"""Folds and patterns of `arith.subi`."""

from verify.api import ALL_RELEASES, UP_TO_22, guard, pattern, zero_attr

FIX = "https://github.com/llvm/llvm-project/pull/212072"


@pattern("arith.subi", upstream="SubISubILHSRHSLHS")
def subi_subi_lhs(op, rewriter):
    """subi(subi(x, y), x) -> subi(0, y)"""
    inner = op.lhs.defining_op("arith.subi")
    if inner is None or inner.lhs != op.rhs:
        return None
    y = inner.rhs
    if not guard("static-shape", y.type.is_scalar | y.type.has_static_shape, missing_in=UP_TO_22, report=FIX):
        return None
    if not guard("same-type", y.type == op.type, missing_in=ALL_RELEASES):
        return None
    zero = rewriter.constant(zero_attr(y.type))
    return rewriter.create("arith.subi", zero, y, op.overflow_flags & inner.overflow_flags)

"""Folds of `arith.xori`."""

from verify.api import UP_TO_22, fold, guard, zero_attr

FIX = "https://github.com/llvm/llvm-project/pull/212072"


@fold("arith.xori", upstream="XOrIOp::fold")
def xori_self(op):
    """xori(x, x) -> 0"""
    if op.lhs != op.rhs:
        return None
    if not guard("static-shape", op.type.is_scalar | op.type.has_static_shape, missing_in=UP_TO_22, report=FIX):
        return None
    return zero_attr(op.type)

"""Folds and patterns of `arith.subi`."""

from _common import same_type, static_shape

from verify.api import UP_TO_22, fold, guard, pattern, zero_attr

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
    if not same_type(y.type, op):
        return None
    zero = rewriter.constant(zero_attr(y.type))
    return rewriter.create("arith.subi", zero, y, op.overflow_flags & inner.overflow_flags)


@fold("arith.subi", upstream="SubIOp::fold")
def subi_self(op):
    """subi(x, x) -> 0"""
    if op.lhs == op.rhs and static_shape(
        op.type, missing_in=19, report="https://github.com/llvm/llvm-project/pull/118908"
    ):
        return zero_attr(op.type)
    return None


@fold("arith.subi", upstream="SubIOp::fold")
def subi_addi_rhs(op):
    """subi(addi(x, y), y) -> x"""
    total = op.lhs.defining_op("arith.addi")
    return total.lhs if total and total.rhs == op.rhs else None


@fold("arith.subi", upstream="SubIOp::fold")
def subi_addi_lhs(op):
    """subi(addi(x, y), x) -> y"""
    total = op.lhs.defining_op("arith.addi")
    return total.rhs if total and total.lhs == op.rhs and same_type(total.rhs.type, op) else None

"""Folds and patterns of the ops with a carry, a borrow or a high half."""

from _common import element_width, no_sparse_index, nonzero_width, static_shape

from verify.api import (
    ALL_RELEASES,
    I1,
    MAIN,
    UP_TO_22,
    APInt,
    Predicate,
    ap_int,
    constant_int,
    elements,
    first_poison,
    fold,
    fold_constants,
    guard,
    is_one,
    is_zero,
    pattern,
    zero_attr,
)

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


@fold("arith.addui_extended", upstream="AddUIExtendedOp::fold")
def addui_extended_zero(op):
    """addui_extended(x, 0) -> x, false"""
    carry = op.results[1].type
    return (op.lhs, zero_attr(carry)) if is_zero(op.rhs) and static_shape(carry, ALL_RELEASES) else None


@fold("arith.addui_extended", upstream="AddUIExtendedOp::fold")
def addui_extended_constants(op):
    """addui_extended(K, K') -> the sum, and whether it is below K"""
    total = fold_constants((op.lhs, op.rhs), APInt.__add__) if no_sparse_index(op.lhs, op.rhs) else None
    report = "https://github.com/llvm/llvm-project/pull/183596"
    if total is None or not guard("not-poison", ~total.is_poison, missing_in=UP_TO_22, report=report):
        return None
    carry = total.typed.type.with_element_type(I1)
    if not guard("same-type", carry == op.results[1].type, missing_in=ALL_RELEASES):
        return None
    return total, elements(total, op.lhs, sparse=True).map(lambda wrapped, a: ap_int(1, wrapped.ult(a)), carry)


def products(mnemonic, upstream, high_half):
    prefix = f"arith.{mnemonic.replace('_', '-')}"

    @fold(
        f"arith.{mnemonic}", name=f"{prefix}-zero", upstream=f"{upstream}Op::fold", summary=f"{mnemonic}(x, 0) -> 0, 0"
    )
    def by_zero(op):
        return (op.rhs.constant,) * 2 if is_zero(op.rhs) else None

    summary = f"{mnemonic}(K, K') -> the two halves"

    @fold(f"arith.{mnemonic}", name=f"{prefix}-constants", upstream=f"{upstream}Op::fold", summary=summary)
    def of_constants(op):
        # The fold above takes a scalar of i0, but dense elements of i0 are never a splat.
        if is_zero(op.rhs) or not nonzero_width(
            element_width(op.lhs.type), unless=first_poison(op.lhs, op.rhs) is not None
        ):
            return None
        low = fold_constants((op.lhs, op.rhs), APInt.__mul__) if no_sparse_index(op.lhs, op.rhs) else None
        return None if low is None else (low, fold_constants((op.lhs, op.rhs), high_half))

    summary = f"{mnemonic}(x, y) -> muli(x, y), if the high half is unused"

    @pattern(f"arith.{mnemonic}", name=f"{prefix}-unused-high", upstream=f"{upstream}ToMulI", summary=summary)
    def without_high_half(op, rewriter):
        return (rewriter.create("arith.muli", op.lhs, op.rhs), op.lhs) if op.has_no_uses(1) else None


products("mulsi_extended", "MulSIExtended", APInt.mulhs)
products("mului_extended", "MulUIExtended", APInt.mulhu)


@fold("arith.mului_extended", upstream="MulUIExtendedOp::fold")
def mului_extended_one(op):
    """mului_extended(x, 1) -> x, 0"""
    return (op.lhs, zero_attr(op.lhs.type)) if is_one(op.rhs) else None


@pattern("arith.mulsi_extended", upstream="MulSIExtendedRHSOne")
def mulsi_extended_one(op, rewriter):
    """mulsi_extended(x, 1) -> x, extsi(cmpi(slt, x, 0))"""
    number = constant_int(op.rhs)
    if number is None or not (number.sgt(0) & (number == 1)):
        return None
    report = "https://github.com/llvm/llvm-project/pull/85973"
    if not guard("not-index", ~op.lhs.type.element_type.is_index, missing_in=ALL_RELEASES, report=report):
        return None
    negative = rewriter.create("arith.cmpi", Predicate.slt, op.lhs, rewriter.constant(zero_attr(op.lhs.type)))
    return op.lhs, rewriter.create("arith.extsi", op.lhs.type, negative.result)


@pattern("arith.addui_extended", upstream="AddUIExtendedToAddI")
def addui_extended_unused_carry(op, rewriter):
    """addui_extended(x, y) -> addi(x, y), if the carry is unused"""
    return (rewriter.create("arith.addi", op.lhs, op.rhs), op.lhs) if op.has_no_uses(1) else None

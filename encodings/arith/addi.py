"""Folds and patterns of `arith.addi`."""

from _common import same_type

from verify.api import fold, is_all_ones, pattern


@fold("arith.addi", upstream="AddIOp::fold")
def addi_subi_lhs(op):
    """addi(subi(x, y), y) -> x"""
    difference = op.lhs.defining_op("arith.subi")
    return difference.lhs if difference and difference.rhs == op.rhs else None


@fold("arith.addi", upstream="AddIOp::fold")
def addi_subi_rhs(op):
    """addi(y, subi(x, y)) -> x"""
    difference = op.rhs.defining_op("arith.subi")
    return difference.lhs if difference and difference.rhs == op.lhs and same_type(difference.type, op) else None


@pattern("arith.addi", upstream="AddIMulNegativeOneRhs")
def addi_negated_rhs(op, rewriter):
    """addi(x, muli(y, -1)) -> subi(x, y)"""
    product = op.rhs.defining_op("arith.muli")
    return rewriter.create("arith.subi", op.lhs, product.lhs) if product and is_all_ones(product.rhs) else None


@pattern("arith.addi", upstream="AddIMulNegativeOneLhs")
def addi_negated_lhs(op, rewriter):
    """addi(muli(x, -1), y) -> subi(y, x)"""
    product = op.lhs.defining_op("arith.muli")
    if product and is_all_ones(product.rhs) and same_type(op.rhs.type, op):
        return rewriter.create("arith.subi", op.rhs, product.lhs)
    return None

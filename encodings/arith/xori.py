"""Folds and patterns of `arith.xori`."""

from _common import both_ways, same_type

from verify.api import I1, UP_TO_22, Predicate, fold, guard, is_one, pattern, zero_attr

FIX = "https://github.com/llvm/llvm-project/pull/212072"


@fold("arith.xori", upstream="XOrIOp::fold")
def xori_self(op):
    """xori(x, x) -> 0"""
    if op.lhs != op.rhs:
        return None
    if not guard("static-shape", op.type.is_scalar | op.type.has_static_shape, missing_in=UP_TO_22, report=FIX):
        return None
    return zero_attr(op.type)


@fold("arith.xori", upstream="XOrIOp::fold")
def xori_xori(op):
    """xori(xori(x, y), y) -> x, in all four orders"""
    for nested, other in both_ways(op):
        inner = nested.defining_op("arith.xori")
        for x, y in both_ways(inner) if inner else ():
            if y == other:
                return x if same_type(x.type, op) else None
    return None


@pattern("arith.xori", upstream="XOrINotCmpI")
def xori_not_cmpi(op, rewriter):
    """xori(cmpi(p, x, y), true) -> cmpi(not p, x, y)"""
    test = op.lhs.defining_op("arith.cmpi")
    if test and (op.rhs.type == I1) & is_one(op.rhs):
        return rewriter.create("arith.cmpi", Predicate.inverse(test.predicate), test.lhs, test.rhs)
    return None

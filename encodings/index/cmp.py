"""Folds and patterns of `index.cmp`."""

from verify.api import (
    I1,
    UP_TO_22,
    Predicate,
    SmallVector,
    ap_int,
    bool_attr,
    compare,
    fold,
    guard,
    is_zero,
    pattern,
    scalar_int,
    when,
)

WRAPPING_DIFFERENCE = "https://github.com/llvm/llvm-project/issues/216042"


@fold("index.cmp", upstream="CmpOp::fold")
def cmp_constants(op):
    """cmp(p, a, b) -> true or false"""
    a, b = scalar_int(op.lhs), scalar_int(op.rhs)
    if a is None or b is None:
        return None
    wide = compare(op.predicate, a, b)
    return bool_attr(I1, wide) if wide == compare(op.predicate, a.trunc(32), b.trunc(32)) else None


def bounds(mnemonic, a):
    """`ConstantIntRanges` of the op's result, given its constant operand: the signed ends, then the unsigned."""
    half, zero = 1 << (int(a.width) - 1), ap_int(a.width, 0)
    whole = {"s": (zero - half, zero + (half - 1)), "u": (zero, zero - 1)}
    own = mnemonic[-1]
    ends = (whole[own][0], a) if mnemonic.startswith("min") else (a, whole[own][1])
    same_sign = ends[0].slt(0) == ends[1].slt(0)
    return [
        ends if kind == own else [when(same_sign, *pair) for pair in zip(ends, whole[kind], strict=True)]
        for kind in "su"
    ]


def always(predicate, ends, b):
    """`intrange::isStaticallyTrue`, against a constant."""
    (smin, smax), (umin, umax) = ends
    signed = [smax.slt(b), ~b.slt(smax), b.slt(smin), ~smin.slt(b)]
    unsigned = [umax.ult(b), ~b.ult(umax), b.ult(umin), ~umin.ult(b)]
    equal = ((smin == smax) & (smin == b)) | ((umin == umax) & (umin == b))
    different = (signed[0] | signed[2]) & (unsigned[0] | unsigned[2])
    return SmallVector([equal, different, *signed, *unsigned])[predicate]


@fold("index.cmp", upstream="CmpOp::fold (foldCmpOfMaxOrMin)")
def cmp_of_extremum(op):
    """cmp(p, min or max(x, a), b) -> true or false, if the range of the min or max decides it"""
    b = scalar_int(op.rhs)
    for mnemonic in ("mins", "minu", "maxs", "maxu") if b is not None else ():
        inner = op.lhs.defining_op(f"index.{mnemonic}")
        a = inner and scalar_int(inner.rhs)
        if a is None:
            continue
        for answer, predicate in ((True, op.predicate), (False, Predicate.inverse(op.predicate))):
            wide = always(predicate, bounds(mnemonic, a), b)
            if wide & always(predicate, bounds(mnemonic, a.trunc(32)), b.trunc(32)):
                return bool_attr(I1, answer)
    return None


@fold("index.cmp", upstream="CmpOp::fold")
def cmp_self(op):
    """cmp(p, x, x) -> true or false"""
    return bool_attr(I1, Predicate.is_reflexive(op.predicate)) if op.lhs == op.rhs else None


@pattern("index.cmp", upstream="CmpOp::canonicalize")
def cmp_of_difference(op, rewriter):
    """cmp(p, sub(x, y), 0) -> cmp(p, x, y), and cmp(p, 0, sub(x, y)) -> cmp(p, y, x)"""
    zero_on_right = bool(is_zero(op.rhs))
    if not zero_on_right and not is_zero(op.lhs):
        return None
    difference = (op.lhs if zero_on_right else op.rhs).defining_op("index.sub")
    if difference is None:
        return None
    equality = (op.predicate == Predicate.eq) | (op.predicate == Predicate.ne)
    if not guard("equality", equality, missing_in=UP_TO_22, report=WRAPPING_DIFFERENCE):
        return None
    x, y = difference.lhs, difference.rhs
    return rewriter.create("index.cmp", op.predicate, *((x, y) if zero_on_right else (y, x)))

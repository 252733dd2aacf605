"""How the index dialect folds constants, so that the result is right at both 32 and 64 bits.

A function here takes two `APInt` of one width, and gives the result or None.
"""

import operator

from verify.api import UP_TO_22, guard, unreachable, when

NEGATED_MINIMUM = "https://github.com/llvm/llvm-project/pull/223127"


def nonzero(divide):
    return lambda a, b: None if b == 0 else divide(a, b)


def in_range(shift):
    return lambda a, b: shift(a, b) if b.ult(32) else None


def ceil_divide_unsigned(a, b):
    return a if a == 0 else (a - 1).udiv(b) + 1


def ceil_divide_signed(a, b):
    if a == 0:
        return a
    if a.sgt(0) != b.sgt(0):
        negatable = guard("negatable", ~(a.is_min_signed & b.sgt(1)), missing_in=UP_TO_22, report=NEGATED_MINIMUM)
        return -(-a).sdiv(b) if negatable else None
    return (a - 1 if b.sgt(0) else a + 1).sdiv(b) + 1


def floor_divide_signed(a, b):
    if a == 0:
        return a
    if a.slt(0) == b.slt(0):
        return a.sdiv(b)
    return -(-a + (1 if b.slt(0) else -1)).sdiv(b) - 1


def unchecked(compute):
    """`foldBinaryOpUnchecked`. It only asserts that both widths agree."""

    def at_64_bits(a, b):
        wide = compute(a, b)
        if wide is not None and wide.trunc(32) != compute(a.trunc(32), b.trunc(32)):
            unreachable("an unchecked fold must give the same at 32 bits", latent=True)
        return wide

    return at_64_bits


def checked(compute):
    """`foldBinaryOpChecked`."""

    def at_both_widths(a, b):
        wide = compute(a, b)
        narrow = None if wide is None else compute(a.trunc(32), b.trunc(32))
        return wide if narrow is not None and wide.trunc(32) == narrow else None

    return at_both_widths


FOLDERS = {
    "Add": unchecked(operator.add),
    "Sub": unchecked(operator.sub),
    "Mul": unchecked(operator.mul),
    "DivS": checked(nonzero(lambda a, b: a.sdiv(b))),
    "DivU": checked(nonzero(lambda a, b: a.udiv(b))),
    "CeilDivS": checked(nonzero(ceil_divide_signed)),
    "FloorDivS": checked(nonzero(floor_divide_signed)),
    "CeilDivU": checked(nonzero(ceil_divide_unsigned)),
    "RemS": checked(nonzero(lambda a, b: a.srem(b))),
    "RemU": checked(nonzero(lambda a, b: a.urem(b))),
    "MaxS": checked(lambda a, b: when(b.slt(a), a, b)),
    "MaxU": checked(lambda a, b: when(b.ult(a), a, b)),
    "MinS": checked(lambda a, b: when(a.slt(b), a, b)),
    "MinU": checked(lambda a, b: when(a.ult(b), a, b)),
    "Shl": unchecked(in_range(lambda a, b: a.shl(b))),
    "ShrS": checked(in_range(lambda a, b: a.ashr(b))),
    "ShrU": checked(in_range(lambda a, b: a.lshr(b))),
    "And": unchecked(operator.and_),
    "Or": unchecked(operator.or_),
    "XOr": unchecked(operator.xor),
}
"""By the name of the op's class."""

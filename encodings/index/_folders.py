"""How the index dialect folds constants, so that the result is right at both 32 and 64 bits.

A function here takes two `APInt` of one width, and gives the result or None.
"""

import operator

from verify.api import when


def nonzero(divide):
    return lambda a, b: None if b == 0 else divide(a, b)


def in_range(shift):
    return lambda a, b: shift(a, b) if b.ult(32) else None


def ceil_divide_unsigned(a, b):
    return a if a == 0 else (a - 1).udiv(b) + 1


def checked(compute):
    """`foldBinaryOpChecked`."""

    def at_both_widths(a, b):
        wide = compute(a, b)
        narrow = None if wide is None else compute(a.trunc(32), b.trunc(32))
        return wide if narrow is not None and wide.trunc(32) == narrow else None

    return at_both_widths


FOLDERS = {
    "Add": operator.add,
    "Sub": operator.sub,
    "Mul": operator.mul,
    "DivS": checked(nonzero(lambda a, b: a.sdiv(b))),
    "DivU": checked(nonzero(lambda a, b: a.udiv(b))),
    "CeilDivU": checked(nonzero(ceil_divide_unsigned)),
    "RemS": checked(nonzero(lambda a, b: a.srem(b))),
    "RemU": checked(nonzero(lambda a, b: a.urem(b))),
    "MaxS": checked(lambda a, b: when(b.slt(a), a, b)),
    "MaxU": checked(lambda a, b: when(b.ult(a), a, b)),
    "MinS": checked(lambda a, b: when(a.slt(b), a, b)),
    "MinU": checked(lambda a, b: when(a.ult(b), a, b)),
    "Shl": in_range(lambda a, b: a.shl(b)),
    "ShrS": checked(in_range(lambda a, b: a.ashr(b))),
    "ShrU": checked(in_range(lambda a, b: a.lshr(b))),
    "And": operator.and_,
    "Or": operator.or_,
    "XOr": operator.xor,
}
"""By the name of the op's class."""

"""Folds of a binary integer op on two constants."""

import operator

from _common import extremum, no_sparse_index, upstream_fold

from verify.api import APInt, ap_int, elements, first_poison, fold, fold_constants, guard, is_one, when


def row(mnemonic):
    summary = f"{mnemonic}(K, K') -> a constant"
    return fold(
        f"arith.{mnemonic}", name=f"arith.{mnemonic}-constants", upstream=upstream_fold(mnemonic), summary=summary
    )


def binary(mnemonic, compute, give_up=None):
    @row(mnemonic)
    def rule(op):
        if not no_sparse_index(op.lhs, op.rhs):
            return None
        return fold_constants((op.lhs, op.rhs), compute, give_up=give_up)


def by_zero(a, b):
    return b == 0


for each in ("add", "sub", "mul"):
    binary(f"{each}i", getattr(operator, each))
binary("andi", operator.and_)
binary("ori", operator.or_)
binary("xori", operator.xor)
binary("maxsi", extremum(APInt.slt, largest=True))
binary("minsi", extremum(APInt.slt, largest=False))
binary("maxui", extremum(APInt.ult, largest=True))
binary("minui", extremum(APInt.ult, largest=False))
binary("divui", APInt.udiv, by_zero)
binary("remui", APInt.urem, by_zero)
binary("remsi", APInt.srem, by_zero)
binary("divsi", APInt.sdiv, lambda a, b: when(b == 0, True, lambda: a.sdiv_ov(b)[1]))


def signed_one(like):
    """An i1 cannot hold it."""
    return ap_int(like.width, 1, signed=True)


def unsigned_ceiling(a, b):
    """And whether rounding up overflowed."""
    quotient, exact = a.udiv(b), a.urem(b) == 0

    def rounded_up():
        return quotient.uadd_ov(signed_one(a))

    return when(exact, quotient, lambda: rounded_up()[0]), when(exact, False, lambda: rounded_up()[1])


@row("ceildivui")
def ceildivui_constants(op):
    if not no_sparse_index(op.lhs, op.rhs):
        return None
    return fold_constants(
        (op.lhs, op.rhs),
        lambda a, b: unsigned_ceiling(a, b)[0],
        give_up=lambda a, b: when(b == 0, True, lambda: unsigned_ceiling(a, b)[1]),
    )


def magnitude(number):
    """And whether taking it overflowed."""
    negated, overflow = (number - number).ssub_ov(number)
    return when(number.sgt(0), number, negated), ~number.sgt(0) & overflow


def positive_ceiling(a, b):
    """`signedCeilNonnegInputs`."""
    return (a - signed_one(a)).sdiv(b) + 1


def signed_ceiling(a, b):
    """Of an `a` that is not zero."""
    x, y = magnitude(a)[0], magnitude(b)[0]
    return when(a.sgt(0) == b.sgt(0), lambda: positive_ceiling(x, y), lambda: -x.sdiv(y))


def cannot_negate(a, b):
    """Upstream asks this last, when it has divided all the same."""
    signed_ceiling(a, b)
    return magnitude(a)[1] | magnitude(b)[1]


@row("ceildivsi")
def ceildivsi_constants(op):
    # An earlier fold takes a divisor of 1, which at i1 is also -1.
    if is_one(op.rhs) or not no_sparse_index(op.lhs, op.rhs):
        return None
    found = elements(op.lhs, op.rhs, sparse=True)
    divides_i1 = found is not None and found.any(lambda a, b: (a.width == 1) & (a != 0) & (b != 0))
    if not guard("wider-than-i1", ~divides_i1, missing_in=(20, 21, 22)):
        return None
    return fold_constants(
        (op.lhs, op.rhs),
        lambda a, b: when(a == 0, a, lambda: signed_ceiling(a, b)),
        give_up=lambda a, b: when(b == 0, True, lambda: when(a == 0, False, lambda: cannot_negate(a, b))),
    )


@row("floordivsi")
def floordivsi_constants(op):
    if not no_sparse_index(op.lhs, op.rhs):
        return None
    if (poison := first_poison(op.lhs, op.rhs)) is not None:
        return poison
    found = elements(op.lhs, op.rhs, sparse=True)
    # Each element overwrites the verdict of the one before.
    if found is None or found.last(lambda a, b: when(b == 0, True, lambda: a.sfloordiv_ov(b)[1])):
        return None
    return found.map(lambda a, b: when(b == 0, a, lambda: a.sfloordiv_ov(b)[0]), op.lhs.type)


def shift(mnemonic, compute):
    @row(mnemonic)
    def rule(op):
        found = elements(op.lhs, op.rhs, sparse=True) if no_sparse_index(op.lhs, op.rhs) else None
        if found is None or not found.last(lambda _, amount: amount.ult(amount.width)):
            return None
        return found.map(compute, op.lhs.type)


shift("shli", APInt.shl)
shift("shrui", APInt.lshr)
shift("shrsi", APInt.ashr)

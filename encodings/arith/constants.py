"""Folds of a binary integer op on two constants."""

import operator

from _common import extremum, no_sparse_index, upstream_fold

from verify.api import APInt, ap_int, elements, first_poison, fold, fold_constants, when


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


def unsigned_ceiling(a, b):
    """And whether rounding up overflowed."""
    quotient = a.udiv(b)
    if_inexact, overflow = quotient.uadd_ov(ap_int(a.width, 1))
    exact = a.urem(b) == 0
    return when(exact, quotient, if_inexact), ~exact & overflow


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


def signed_ceiling(a, b):
    x, y = magnitude(a)[0], magnitude(b)[0]
    same_sign = a.sgt(0) == b.sgt(0)
    return when(a == 0, a, when(same_sign, (x - 1).sdiv(y) + 1, -x.sdiv(y)))


@row("ceildivsi")
def ceildivsi_constants(op):
    if not no_sparse_index(op.lhs, op.rhs):
        return None
    return fold_constants(
        (op.lhs, op.rhs),
        signed_ceiling,
        give_up=lambda a, b: (b == 0) | ((a != 0) & (magnitude(a)[1] | magnitude(b)[1])),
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

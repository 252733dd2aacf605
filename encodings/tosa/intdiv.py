"""The folds of `tosa.intdiv`, which is `tosa.int_div` up to release 20."""

from _tosa import PULL, are_ranked, in_both_forms, same_type, static_shape

from verify.api import (
    MAIN,
    UP_TO_22,
    constant_int,
    elements,
    guard,
    is_one,
    is_zero,
    release_in,
    resize_splat,
    statically_broadcastable,
    up_to,
)

intdiv_fold = in_both_forms("tosa.intdiv", "tosa::IntDivOp::fold", old_op="tosa.int_div")


def is_considered(op):
    return are_ranked(op.input1, op.input2, op) & (release_in(MAIN) | (op.input1.type == op.input2.type))


@intdiv_fold
def intdiv_of_zero(op):
    """intdiv(0, x) -> 0"""
    if not is_considered(op) & is_zero(op.input1):
        return None
    # Release 22 returns the attribute as it is. Later ones resize it, and only if the divisor is a splat too.
    resizes = bool(release_in(MAIN))
    fits = op.type.has_static_shape if resizes else op.input1.type.has_same_shape(op.type)
    if not guard("result-shape", fits, missing_in=UP_TO_22, report=PULL + "181114"):
        return None
    if not resizes:
        return op.input1.constant
    divisor = constant_int(op.input2)
    return None if divisor is None or divisor == 0 else resize_splat(op.input1.constant, op.type)


@intdiv_fold
def intdiv_by_one(op):
    """intdiv(x, 1) -> x"""
    if not is_considered(op) & is_one(op.input2):
        return None
    if release_in(MAIN) and not statically_broadcastable(op.input1.type.shape, op.input2.type.shape):
        return None
    return op.input1 if same_type(op.input1, op, report=PULL + "181114") else None


@intdiv_fold
def intdiv_constants(op):
    """intdiv(K, K') -> a constant, for splats"""
    if not is_considered(op):
        return None
    a, b = constant_int(op.input1), constant_int(op.input2)
    if a is None or b is None or not static_shape(op, UP_TO_22, PULL + "212073"):
        return None
    if not guard("nonzero-divisor", b != 0, missing_in=up_to(20), report=PULL + "128682"):
        return None
    quotient, overflows = a.sdiv_ov(b)
    if release_in(MAIN) & overflows:
        return None
    return elements(op.input1).map(lambda _: quotient, op.type)

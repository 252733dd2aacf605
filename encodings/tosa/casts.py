"""The folds of `tosa.cast`, but for those of float constants."""

from _tosa import HARDENING, PULL, static_shape

from verify.api import (
    ALL_RELEASES,
    MAIN,
    UP_TO_22,
    APFloat,
    ap_int,
    constant_int,
    elements,
    fold,
    guard,
    up_to,
    when,
)

cast_fold = fold("tosa.cast", upstream="tosa::CastOp::fold")


@cast_fold
def cast_same_type(op):
    """cast(x) -> x, if the types are equal"""
    return op.input if op.input.type == op.type else None


def integer_splat(op):
    value = None if op.input.type == op.type else constant_int(op.input)
    if value is None:
        return None
    return value if static_shape(op, UP_TO_22, HARDENING) else None


@cast_fold
def cast_integer_constant(op):
    """cast(K) -> a constant, for a splat of integers to integers"""
    if not op.type.element_type.is_integer or (value := integer_splat(op)) is None:
        return None
    width = op.type.element_type.width
    # Where a guard is missing, the case that it sets apart goes the way of the others.
    if not guard("not-to-bool", width != 1, missing_in=up_to(21), report=PULL + "150370"):
        result = ap_int(1, value != 0)
    else:
        from_bool = ~guard("not-from-bool", value.width != 1, missing_in=up_to(21), report=PULL + "147078")
        unsigned = op.input.type.element_type.is_unsigned_integer | from_bool
        if not guard("nonzero-width", unsigned | (value.width > 0) | (width <= 64), missing_in=MAIN):
            return None
        result = when(unsigned, value.zext_or_trunc(width), lambda: value.sext_or_trunc(width))
    return elements(op.input).map(lambda _: result, op.type)


@cast_fold
def cast_integer_constant_to_float(op):
    """cast(K) -> a constant, for a splat of integers to floats"""
    if not op.type.element_type.is_float or (value := integer_splat(op)) is None:
        return None
    unsigned, target = op.input.type.element_type.is_unsigned_integer, op.type.element_type
    if not guard("not-from-bool", (value.width != 1) | unsigned, missing_in=ALL_RELEASES):
        return None
    if not guard("nonzero-width", value.width > 0, missing_in=MAIN):
        return None
    result = when(unsigned, APFloat.from_integer(value, target, False), APFloat.from_integer(value, target, True))
    return elements(op.input).map(lambda _: result, op.type)

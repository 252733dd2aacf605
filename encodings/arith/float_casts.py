"""Folds and patterns of the casts to, from and between floats."""

from _common import NO_I0, same_type, sign_promise

from verify.api import (
    UP_TO_22,
    APFloat,
    elements,
    fold,
    fold_constants,
    guard,
    is_representable_by,
    max_exponent,
    pattern,
    precision,
    release_in,
    scalar_attr,
    scalar_bits,
    since,
    up_to,
)

UNSIGNED_I0 = "https://github.com/llvm/llvm-project/issues/180463"
POISON_BITCAST = "https://github.com/llvm/llvm-project/pull/125193"
FOREIGN_BITCAST = "https://github.com/llvm/llvm-project/pull/212483"
TWO_BITCASTS = "https://github.com/llvm/llvm-project/pull/148795"


def exactly_converted(op, **rounding):
    def convert(number):
        return number.convert(op.type.element_type, **rounding)

    return fold_constants((op.input,), lambda a: convert(a)[0], op.type, give_up=lambda a: convert(a)[1], kind=APFloat)


@fold("arith.extf", upstream="ExtFOp::fold")
def extf_constant(op):
    """extf(K) -> a constant"""
    return exactly_converted(op)


@fold("arith.truncf", upstream="TruncFOp::fold")
def truncf_constant(op):
    """truncf(K) -> a constant, if that is exact"""
    return exactly_converted(op, mode=op.rounding_mode)


def losslessly_extended(value):
    inner = value.defining_op("arith.extf")
    if inner is None or not is_representable_by(inner.input.type.element_type, inner.type.element_type):
        return None
    return inner.input


@fold("arith.truncf", upstream="TruncFOp::fold", releases=(21, 22))
def truncf_extf(op):
    """truncf(extf(x)) -> truncf(x), in place, if x is wider than the result"""
    x = losslessly_extended(op.input)
    if x is None or not guard("wider", x.type.element_type.width > op.type.element_type.width):
        return None
    return op.updated(input=x)


@fold("arith.truncf", upstream="TruncFOp::fold", releases=(21, 22))
def truncf_extf_cancel(op):
    """truncf(extf(x)) -> x"""
    x = losslessly_extended(op.input)
    return x if x is not None and guard("same-format", x.type.element_type == op.type.element_type) else None


def has_bits(op, integers, lacking, report, name="nonzero-width"):
    """Refuses to convert at i0, on the releases where that can crash."""
    is_safe = (integers.element_type.width > 0) | op.input.attribute.is_poison | ~release_in(lacking)
    return guard(name, is_safe, missing_in=lacking, report=report)


def from_integer(mnemonic, upstream, signed):
    name = f"arith.{mnemonic}"

    @fold(name, name=f"{name}-constant", upstream=f"{upstream}Op::fold", summary=f"{mnemonic}(K) -> a constant")
    def constant(op):
        if not has_bits(op, op.input.type, UP_TO_22, NO_I0 if signed else UNSIGNED_I0):
            return None
        return fold_constants((op.input,), lambda a: APFloat.from_integer(a, op.type.element_type, signed), op.type)

    @pattern(
        "arith.truncf",
        name=f"arith.truncf-{mnemonic}",
        upstream=f"TruncF{upstream}To{upstream}",
        summary=f"truncf({mnemonic}(x)) -> {mnemonic}(x)",
        releases=since(21),
    )
    def truncated(op, rewriter):
        inner = op.input.defining_op(name)
        if inner is None or op.has_rounding_mode:
            return None
        # Rounding twice is harmless if the first is exact, or is inexact only where the second overflows.
        digits, kept = inner.input.type.element_type.width - int(signed), precision(inner.type.element_type)
        rounds_once = (digits <= kept) | (max_exponent(op.type.element_type) < kept)
        if not guard("rounds-once", rounds_once, missing_in=since(21)):
            return None
        return rewriter.create(name, op.type, inner.input, **sign_promise(inner))


from_integer("sitofp", "SIToFP", signed=True)
from_integer("uitofp", "UIToFP", signed=False)


def to_integer(mnemonic, upstream, signed):
    name = f"arith.{mnemonic}"

    @fold(name, name=f"{name}-constant", upstream=f"{upstream}Op::fold", summary=f"{mnemonic}(K) -> a constant")
    def constant(op):
        def convert(number):
            return number.to_integer(op.type.element_type.width, signed)

        if not has_bits(op, op.type, UP_TO_22 if signed else 19, NO_I0 if signed else None):
            return None
        # After 19, only an assertion minds the unsigned conversion.
        if not signed and not has_bits(op, op.type, UP_TO_22, NO_I0, name="asserted-width"):
            return None
        return fold_constants(
            (op.input,), lambda a: convert(a)[0], op.type, give_up=lambda a: convert(a)[1], kind=APFloat
        )


to_integer("fptosi", "FPToSI", signed=True)
to_integer("fptoui", "FPToUI", signed=False)


@fold("arith.bitcast", upstream="BitcastOp::fold")
def bitcast_dense(op):
    """bitcast(K) -> the same bits, for a splat or dense constant"""
    found = elements(op.input) if op.type.is_shaped else None
    type_ = op.input.type.with_element_type(op.type.element_type)
    # A memref may change its layout too.
    return found.map(lambda bits: bits, type_) if found and same_type(type_, op) else None


@fold("arith.bitcast", upstream="BitcastOp::fold", releases=since(21))
def bitcast_poison(op):
    """bitcast(poison) -> poison, for a scalar"""
    constant = op.input.constant
    return constant if constant is not None and op.type.is_scalar & constant.is_poison else None


@fold("arith.bitcast", upstream="BitcastOp::fold")
def bitcast_scalar(op):
    """bitcast(c) -> the same bits, for a scalar"""
    constant = op.input.constant
    if constant is None or op.type.is_shaped:
        return None
    if not guard("not-poison", ~constant.is_poison, missing_in=up_to(20), report=POISON_BITCAST):
        return None
    if not guard(
        "builtin-attribute", constant.is_poison | constant.is_number, missing_in=UP_TO_22, report=FOREIGN_BITCAST
    ):
        return None
    return scalar_attr(op.type, scalar_bits(constant))


@fold("arith.bitcast", upstream="CastOpInterface")
def bitcast_same_type(op):
    """bitcast(x) -> x, if it has the result's type"""
    return op.input if op.input.type == op.type else None


def inner_bitcast(op):
    inner = op.input.defining_op("arith.bitcast")
    # A cast that changes nothing is folded first.
    return None if inner is None or (inner.input.type == inner.type) | (inner.type == op.type) else inner


@pattern("arith.bitcast", upstream="BitcastOfBitcast")
def bitcast_bitcast(op, rewriter):
    """bitcast(bitcast(x)) -> x

    Up to release 20 it always drops both casts. Later ones do on a round trip, by folding the new cast.
    """
    inner = inner_bitcast(op)
    if inner is None or not release_in(up_to(20)) | (inner.input.type == op.type):
        return None
    return inner.input if same_type(inner.input.type, op, up_to(20), TWO_BITCASTS) else None


@pattern("arith.bitcast", upstream="BitcastOfBitcast", releases=since(21))
def bitcasts_merged(op, rewriter):
    """bitcast(bitcast(x)) -> bitcast(x)"""
    inner = inner_bitcast(op)
    if inner is None or inner.input.type == op.type:
        return None
    if not guard("compatible-shapes", inner.input.type.has_compatible_shape(op.type), missing_in=since(21)):
        return None
    return rewriter.create("arith.bitcast", op.type, inner.input)

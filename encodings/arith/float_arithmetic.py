"""Folds and patterns of float arithmetic, minima and maxima."""

import operator
from math import inf

from _common import same_type

from verify.api import (
    ALL_RELEASES,
    APFloat,
    float_constant,
    fold,
    fold_constants,
    guard,
    pattern,
    release_in,
    since,
)

FIX = "https://github.com/llvm/llvm-project/pull/114595"

CLASSES = ("NegF", "AddF", "SubF", "MulF", "DivF", "RemF", "MaximumF", "MinimumF", "MaxNumF", "MinNumF")


def row(mnemonic, case, summary, **options):
    upstream = next(f"{name}Op::fold" for name in CLASSES if name.lower() == mnemonic)
    return fold(f"arith.{mnemonic}", name=f"arith.{mnemonic}-{case}", upstream=upstream, summary=summary, **options)


def is_nan_constant(value):
    number = float_constant(value)
    return number is not None and number.is_nan


@fold("arith.negf", upstream="NegFOp::fold")
def negf_negf(op):
    """negf(negf(x)) -> x"""
    inner = op.input.defining_op("arith.negf")
    return None if inner is None else inner.input


@fold("arith.negf", upstream="NegFOp::fold")
def negf_constant(op):
    """negf(K) -> a constant"""
    return fold_constants((op.input,), operator.neg, kind=APFloat)


def neutral(mnemonic, case, element):
    @row(mnemonic, case, f"{mnemonic}(x, {element}) -> x")
    def rule(op):
        number = float_constant(op.rhs)
        return op.lhs if number is not None and number.is_exactly(element) else None


neutral("addf", "negative-zero", -0.0)
neutral("subf", "zero", 0.0)
neutral("mulf", "one", 1.0)
neutral("divf", "one", 1.0)
neutral("maximumf", "negative-infinity", -inf)
neutral("minimumf", "infinity", inf)


@fold("arith.mulf", upstream="MulFOp::fold", releases=since(22))
def mulf_zero(op):
    """mulf(x, 0.0) -> 0.0, for either zero, with nnan and nsz"""
    if not guard("nnan", op.fast_math.nnan) or not guard("nsz", op.fast_math.nsz):
        return None
    number = float_constant(op.rhs)
    if number is None or not number.is_zero:
        return None
    return op.rhs if same_type(op.rhs.type, op, since(22)) else None


def idempotent(mnemonic):
    @row(mnemonic, "self", f"{mnemonic}(x, x) -> x")
    def rule(op):
        return op.rhs if op.lhs == op.rhs else None


for each in ("maximumf", "minimumf", "maxnumf", "minnumf"):
    idempotent(each)


def constants(mnemonic, compute):
    @row(mnemonic, "constants", f"{mnemonic}(K, K') -> a constant")
    def rule(op):
        return fold_constants((op.lhs, op.rhs), compute, kind=APFloat)


constants("addf", operator.add)
constants("subf", operator.sub)
constants("mulf", operator.mul)
constants("divf", operator.truediv)
constants("remf", APFloat.mod)
constants("maximumf", APFloat.maximum)
constants("minimumf", APFloat.minimum)


def ignores_nan(mnemonic):
    @row(mnemonic, "nan", f"{mnemonic}(x, NaN) -> x", releases=since(20))
    def rule(op):
        return op.lhs if is_nan_constant(op.rhs) else None


ignores_nan("maxnumf")
ignores_nan("minnumf")


def number_constants(mnemonic, case, compute, releases, give_up=None):
    @row(mnemonic, case, f"{mnemonic}(K, K') -> a constant", releases=releases)
    def rule(op):
        # The row above comes first.
        if is_nan_constant(op.rhs) and release_in(since(20)):
            return None
        return fold_constants((op.lhs, op.rhs), compute, give_up=give_up, kind=APFloat)


def quiet_nan_wins(a, b):
    """Only a signaling NaN may win against a number."""
    wins = (a.is_nan != b.is_nan) & ~a.is_signaling & ~b.is_signaling
    return ~guard("number-wins", ~wins, missing_in=19, report=FIX)


number_constants("maxnumf", "constants", APFloat.maxnum, since(20))
number_constants("maxnumf", "constants-by-maximum", APFloat.maximum, 19, quiet_nan_wins)
number_constants("minnumf", "constants", APFloat.minnum, ALL_RELEASES)


def of_negations(mnemonic, upstream):
    name, summary = f"arith.{mnemonic}", f"{mnemonic}(negf(x), negf(y)) -> {mnemonic}(x, y)"

    @pattern(name, name=f"{name}-negf-negf", upstream=upstream, summary=summary)
    def rule(op, rewriter):
        a = op.lhs.defining_op("arith.negf")
        b = a and op.rhs.defining_op("arith.negf")
        if b is None or a.input.type != b.input.type:
            return None
        return rewriter.create(name, a.input, b.input, op.fast_math)


of_negations("mulf", "MulFOfNegF")
of_negations("divf", "DivFOfNegF")

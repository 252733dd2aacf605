"""`APInt` and `APFloat`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from verify.base.context import ir_context
from verify.base.faults import require
from verify.cpp.integers import INT, INT64, ORDERINGS, UINT64, UNSIGNED, Integer, IntegerKind
from verify.cpp.objects import Variable
from verify.cpp.overloads import declare
from verify.ir.elements import MAX_WIDTH
from verify.model.apfloat import APFloat, integer_limits
from verify.model.apint import APInt, ap_int
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import FALSE, Bool, given, pow2, unknown_int
from verify.smt.terms.words import Word


def extended(kind: IntegerKind, number: APInt) -> Integer:
    value, name = (number.bits.signed, "getSExtValue") if kind.signed else (number.bits.unsigned, "getZExtValue")
    require(kind.holds(value), f"{name} needs a value that fits 64 bits", lambda: value, latent=True)
    return Integer(value, kind)


def _is_negative(number: APInt) -> Bool:
    number.require_bits("reading the sign bit")
    return number.slt(0)


def _is_power_of_two(number: APInt) -> Bool:
    number.require_bits("isPowerOf2")
    return (number != 0) & ((number & (number - 1)) == 0)


def _log2(number: APInt) -> Integer:
    """Rounded down. That of zero is the largest `unsigned`."""
    value = number.bits.unsigned
    if value == 0:
        return UNSIGNED.of(-1)
    if value.is_constant:
        return UNSIGNED.of(int(value.term.param).bit_length() - 1)
    log = unknown_int(
        Key("log2", argument=str(ir_context().next_serial("log2"))), role=Role.WIDTH, low=0, high=MAX_WIDTH
    )
    given((log < number.bits.width) & (pow2(log) <= value) & (value < 2 * pow2(log)))
    given(((number & (number - 1)) == 0).implies(value == pow2(log)))
    return Integer(log, UNSIGNED)


def _trailing_zeros(number: APInt) -> Integer:
    """The lowest bit that is set, on its own, is a power of two."""
    return Integer(number.bits.width, UNSIGNED) if number == 0 else _log2(number & -number)


def _word(kind: IntegerKind, number: Integer) -> APInt:
    return APInt(Word.of(kind.bits, number.value))


def _bits(width: Integer, count: Integer, is_one_bit: bool) -> APInt:
    """The bit at `count`, or all those below it."""
    fits = count.unsigned < width.unsigned if is_one_bit else count.unsigned <= width.unsigned
    require(fits, "an APInt must have the bits that are to be set", latent=True)
    return APInt(Word(width.unsigned.value, pow2(count.unsigned.value) - int(not is_one_bit)))


def _ordered(sign: str, signed: bool, a: APInt, b: APInt | Integer) -> Bool:
    if isinstance(b, APInt):
        require(a.width == b.width, "APInt operands need equal widths", latent=True)
        other = b.bits.signed if signed else b.bits.unsigned
    else:
        other = b.to(INT64 if signed else UINT64).value
    holds: Bool = ORDERINGS[sign](a.bits.signed if signed else a.bits.unsigned, other)
    return holds


def _shifted(shift: Callable[[APInt, APInt], APInt], number: APInt, amount: Integer) -> APInt:
    require(amount.unsigned <= number.width, "an APInt must not be shifted by more than its width", latent=True)
    return shift(number, ap_int(UNSIGNED.bits, amount.unsigned))


def _resized(resize: Callable[..., APInt], number: APInt, width: Integer) -> APInt:
    return resize(number, width.unsigned)


def _noting_overflow(compute: Callable[..., tuple[APInt, Bool]], a: APInt, b: APInt, overflow: Variable) -> APInt:
    result, overflow.value = compute(a, b)
    return result


def _constructed(width: Integer, value: Integer, signed: Bool = FALSE) -> APInt:
    return ap_int(width.unsigned, value.int64, bool(signed))


def _umul_ov(a: APInt, b: APInt) -> tuple[APInt, Bool]:
    a.require_bits("umul_ov")
    return a * b, ~a.bits.fits_unsigned(a.bits.unsigned * b.bits.unsigned)


def _signed_limits(width: Integer) -> tuple[APInt, APInt]:
    return integer_limits(width.unsigned, signed=True)


_RELATIONS = {
    f".{prefix}{name}": partial(_ordered, sign, prefix == "s")
    for prefix in "su"
    for name, sign in (("lt", "<"), ("le", "<="), ("gt", ">"), ("ge", ">="))
}
_OVERFLOWING: dict[str, Callable[..., tuple[APInt, Bool]]] = {
    **{name: getattr(APInt, name) for name in ("sadd_ov", "ssub_ov", "smul_ov", "sdiv_ov", "uadd_ov")},
    "usub_ov": lambda a, b: (a - b, a.ult(b)),
    "umul_ov": _umul_ov,
}
_RESIZES = {"zext": APInt.zext, "sext": APInt.sext, "trunc": APInt.trunc}
_RESIZES |= {"zextOrTrunc": APInt.zext_or_trunc, "sextOrTrunc": APInt.sext_or_trunc}
_SHIFTS = ("shl", "lshr", "ashr")

WRITES_LAST_ARGUMENT = frozenset(_OVERFLOWING)

declare(APInt)(
    {
        ".isZero .isMinValue": lambda a: a == 0,
        ".getBoolValue": lambda a: a != 0,
        ".isOne": lambda a: a.equals_unsigned(1),
        ".isAllOnes .isMaxValue": lambda a: a == -1,
        ".isNegative .isSignBitSet": _is_negative,
        ".isNonNegative .isSignBitClear": lambda a: ~_is_negative(a),
        ".isStrictlyPositive": lambda a: ~_is_negative(a) & (a != 0),
        ".isNonPositive": lambda a: _is_negative(a) | (a == 0),
        ".isMinSignedValue .isSignMask": lambda a: a.is_min_signed,
        ".isMaxSignedValue": lambda a: a.is_max_signed,
        ".isPowerOf2": _is_power_of_two,
        ".logBase2": _log2,
        ".exactLogBase2": lambda a: _log2(a).to(INT) if _is_power_of_two(a) else INT.of(-1),
        ".countr_zero .countTrailingZeros": _trailing_zeros,
        ".abs": lambda a: -a if _is_negative(a) else a,
        ".getLimitedValue": lambda a: Integer(a.bits.unsigned.min(UINT64.high), UINT64),
        ".getBitWidth": lambda a: Integer(a.bits.width, UNSIGNED),
        ".getSExtValue": partial(extended, INT64),
        ".getZExtValue": partial(extended, UINT64),
    }
)
declare(APInt, APInt)(
    {
        **_RELATIONS,
        **{f".{name}": getattr(APInt, name) for name in ("udiv", "sdiv", "urem", "srem", *_SHIFTS)},
        ".eq": APInt.__eq__,
        ".ne": APInt.__ne__,
    }
)
declare(APInt, Integer)(
    {
        **_RELATIONS,
        **{f".{name}": partial(_shifted, getattr(APInt, name)) for name in _SHIFTS},
        **{f".{name}": partial(_resized, resize) for name, resize in _RESIZES.items()},
    }
)
declare(APInt, APInt, Variable)({f".{name}": partial(_noting_overflow, f) for name, f in _OVERFLOWING.items()})
declare(Integer, Integer)(
    {
        "APInt": _constructed,
        "APInt::getOneBitSet": partial(_bits, is_one_bit=True),
        "APInt::getLowBitsSet": partial(_bits, is_one_bit=False),
    }
)
declare(Integer, Integer, Bool)({"APInt": _constructed})
declare(Integer)(
    {
        "isPowerOf2_32": lambda n: _is_power_of_two(_word(UNSIGNED, n)),
        "isPowerOf2_64": lambda n: _is_power_of_two(_word(UINT64, n)),
        "Log2_32": lambda n: _log2(_word(UNSIGNED, n)),
        "Log2_64": lambda n: _log2(_word(UINT64, n)),
        "APInt::getZero APInt::getMinValue": lambda width: ap_int(width.unsigned, 0),
        "APInt::getAllOnes APInt::getMaxValue": lambda width: ~ap_int(width.unsigned, 0),
        "APInt::getSignedMinValue": lambda width: _signed_limits(width)[0],
        "APInt::getSignedMaxValue": lambda width: _signed_limits(width)[1],
    }
)
declare(APFloat)(
    {
        ".isZero": lambda a: a.is_zero,
        ".isNonZero": lambda a: ~a.is_zero,
        ".isPosZero": lambda a: a.is_zero & ~a.is_negative,
        ".isNegZero": lambda a: a.is_zero & a.is_negative,
        ".isNegative": lambda a: a.is_negative,
        ".isNaN": lambda a: a.is_nan,
        ".isInfinity": lambda a: a.is_infinite,
        ".isFinite": lambda a: ~a.is_nan & ~a.is_infinite,
        ".bitcastToAPInt": lambda a: APInt(a.bits),
    }
)
declare(APFloat, float)({".isExactlyValue": APFloat.is_exactly})

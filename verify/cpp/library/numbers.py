"""`APInt`, `APSInt` and the helpers for machine integers."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import divide_ceil
from verify.cpp.api.overloads import call, changed, declare
from verify.cpp.values.conditions import holds, insist, relative
from verify.cpp.values.cpp_types import integer_type
from verify.cpp.values.flow import choose, decided
from verify.cpp.values.integers import INT, INT64, ORDERINGS, UINT64, UNSIGNED, Integer, IntegerKind
from verify.cpp.values.machine import Reference
from verify.cpp.values.objects import APSInt, Maybe
from verify.model.apfloat import integer_limits
from verify.model.apint import APInt, ap_int
from verify.model.bit_counts import active_bits, is_set, leading_zeros, population, trailing_zeros
from verify.smt.terms.values import FALSE, Bool, Int, given, integer, ite, pow2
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
    value, needed = number.bits.unsigned, active_bits(number.bits)
    if not value.is_constant:
        # It follows from the rest, but only by induction on the bits.
        given(((value > 0) & ((number & (number - 1)) == 0)).implies(2 * value == pow2(needed)))
    return Integer(ite(value == 0, integer(UNSIGNED.high), needed - 1), UNSIGNED)


def _counted(counter: Callable[[Word], Int], number: APInt, inverted: bool = False) -> Integer:
    return Integer(counter((~number if inverted else number).bits), UNSIGNED)


def _sign_bits(number: APInt) -> Int:
    return leading_zeros(ite(_is_negative(number), ~number, number).bits)


def _fits_signed(number: APInt, width: Integer) -> Bool:
    number.require_bits("reading the sign bit")
    return (width.unsigned > 0) & Word(width.unsigned.value, number.bits.raw).fits_signed(number.bits.signed)


def _fits_unsigned(number: APInt, width: Integer) -> Bool:
    return number.bits.unsigned < pow2(width.unsigned.value.min(number.bits.width))


def _if_it_fits(kind: IntegerKind, number: APInt) -> Maybe:
    if kind.signed:
        number.require_bits("reading the sign bit")
    value = number.bits.signed if kind.signed else number.bits.unsigned
    return Maybe(Integer(value, kind), integer_type(kind), kind.holds(value))


def _bit(number: APInt, place: Integer) -> Bool:
    require(place.unsigned < number.width, "a bit of an APInt must be below its width", latent=True)
    return is_set(number.bits, place.unsigned.value)


def _with_bit(is_one: bool, number: Reference, place: Integer) -> None:
    own: APInt = number.get()
    bit = _bits(Integer(own.bits.width, UNSIGNED), place, is_one_bit=True)
    number.set(own | bit if is_one else own & ~bit)


def _bits_between(width: Integer, low: Integer, high: Integer) -> APInt:
    require(low.unsigned <= high.unsigned, "a run of bits must not end before it starts", latent=True)
    return _bits(width, high, is_one_bit=False) - _bits(width, low, is_one_bit=False)


def _high_bits(width: Integer, count: Integer) -> APInt:
    require(count.unsigned <= width.unsigned, "an APInt must have the bits that are to be set", latent=True)
    return ~_bits(width, Integer(width.unsigned.value - count.unsigned.value, UNSIGNED), is_one_bit=False)


def _insert(number: Reference, part: APInt, place: Integer) -> None:
    own: APInt = number.get()
    start = place.unsigned.value
    require(start + part.bits.width <= own.bits.width, "insertBits needs bits that the APInt has", latent=True)
    old = Word(part.bits.width, _shifted(APInt.lshr, own, place).bits.raw)
    number.set(own ^ _shifted(APInt.shl, APInt(own.bits.like((part.bits ^ old).unsigned)), place))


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
    is_so: Bool = ORDERINGS[sign](a.bits.signed if signed else a.bits.unsigned, other)
    return is_so


def _shifted(shift: Callable[[APInt, APInt], APInt], number: APInt, amount: Integer) -> APInt:
    require(amount.unsigned <= number.width, "an APInt must not be shifted by more than its width", latent=True)
    return shift(number, ap_int(UNSIGNED.bits, amount.unsigned))


def _resized(resize: Callable[..., APInt], number: APInt, width: Integer) -> APInt:
    return resize(number, width.unsigned)


def _noting_overflow(compute: Callable[..., tuple[APInt, Bool]], a: APInt, b: APInt, overflow: Reference) -> APInt:
    result, has_overflowed = compute(a, b)
    overflow.set(has_overflowed)
    return result


def _in_place(method: str, number: Reference, *arguments: Any) -> None:
    number.set(call(method, [number.get(), *arguments]))


def _picked(sign: str, signed: bool, a: APInt, b: APInt) -> APInt:
    return ite(_ordered(sign, signed, a, b), a, b)


def _by_sign(signed: str, unsigned: str, number: APSInt, *arguments: Any) -> Any:
    def of(method: str) -> Callable[[], Any]:
        return lambda: call(method, [number.number, *arguments])

    return choose(relative(number.is_unsigned), of(unsigned), of(signed))


def _is_below_zero(number: APSInt) -> Bool:
    """Only a signed one has its sign bit read."""
    is_below: Bool = choose(relative(number.is_unsigned), lambda: FALSE, lambda: _is_negative(number.number))
    return is_below


def _extended_value(number: APSInt) -> Integer:
    require(number.is_unsigned | (number.number.width > 0), "getExtValue needs a width of at least 1", latent=True)
    value = ite(number.is_unsigned, number.number.bits.unsigned, number.number.bits.signed)
    require(INT64.holds(value), "getExtValue needs a value that fits 64 bits", lambda: value, latent=True)
    return Integer(value)


def _wider_bits(name: str, a: Integer, b: Integer) -> int:
    if any(each.kind.bits < INT.bits or each.may_be_wider for each in (a, b)):
        raise Unsupported(f"{name} of a type that is narrow or not known has no model")
    return max(a.kind.bits, b.kind.bits)


def _divide_ceil_signed(a: Integer, b: Integer) -> Integer:
    kind = IntegerKind(_wider_bits("divideCeilSigned", a, b), signed=True)
    if not (a.kind.signed and b.kind.signed):
        if not holds((a.value >= 0) & (b.value >= 0) & kind.holds(a.value) & kind.holds(b.value)):
            raise Unsupported("divideCeilSigned of an unsigned type has a model only for numbers that both types hold")
    elif a.kind != INT64:
        claim = "divideCeilSigned must not divide the minimum by -1"
        require((a.value != a.kind.low) | (b.value != -1), claim, latent=True)
    return Integer(divide_ceil(a.int64, b.int64).value, kind)


def _signed_kind(name: str, a: Integer, b: Integer) -> IntegerKind:
    if not (a.kind.signed and b.kind.signed):
        raise Unsupported(f"{name} of an unsigned type has no model")
    return IntegerKind(_wider_bits(name, a, b), signed=True)


def _divide_floor_signed(a: Integer, b: Integer) -> Integer:
    kind = _signed_kind("divideFloorSigned", a, b)
    insist(b.value != 0, "divideFloorSigned needs a non-zero divisor")
    insist((a.value != a.kind.low) | (b.value != -1), "divideFloorSigned must not divide the minimum by -1")
    if holds(b.value > 0):
        return Integer(a.value // b.value.max(1), kind)
    return Integer(ite(b.value > 0, a.value, -a.value) // b.value.max(-b.value).max(1), kind)


def _mod(a: Integer, b: Integer) -> Integer:
    kind = _signed_kind("llvm::mod", a, b)
    insist(b.value > 0, "llvm::mod needs a positive divisor", latent=True)
    return Integer(a.value % b.value.max(1), kind)


def _divide_ceil(a: Integer, b: Integer) -> Integer:
    kind = IntegerKind(_wider_bits("divideCeil", a, b), signed=False)
    x, y = a.to(kind).value, b.to(kind).value
    insist(y != 0, "divideCeil needs a non-zero divisor")
    return Integer(x // y + ite(x % y != 0, integer(1), integer(0)), kind)


def _overflows(sign: str, a: Integer, b: Integer, result: Reference) -> Integer:
    """The answer has the type of the operands."""
    exact = a.value * b.value if sign == "*" else a.value + b.value if sign == "+" else a.value - b.value
    result.set(a.kind.of(exact))
    return Integer(ite(a.kind.holds(exact), integer(0), integer(1)), a.kind)


def _constructed(width: Integer, value: Integer, signed: Bool = FALSE, truncates: Bool = FALSE) -> APInt:
    if decided(truncates):
        return APInt(Word(width.unsigned.value, value.to(INT64 if decided(signed) else UINT64).value))
    return ap_int(width.unsigned, value.int64, bool(decided(signed)))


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
    **{name: getattr(APInt, name) for name in ("sadd_ov", "ssub_ov", "smul_ov", "sdiv_ov", "sfloordiv_ov", "uadd_ov")},
    "usub_ov": lambda a, b: (a - b, a.ult(b)),
    "umul_ov": _umul_ov,
}
_RESIZES = {"zext": APInt.zext, "sext": APInt.sext, "trunc": APInt.trunc}
_RESIZES |= {"zextOrTrunc": APInt.zext_or_trunc, "sextOrTrunc": APInt.sext_or_trunc}
_SHIFTS = ("shl", "lshr", "ashr")

_EXTREMA = {"smax": (">", True), "smin": ("<", True), "umax": (">", False), "umin": ("<", False)}

# These come first, since an `APSInt` is an `APInt` too.
declare(APSInt)(
    {
        ".getExtValue": _extended_value,
        ".isUnsigned": lambda a: a.is_unsigned,
        ".isSigned": lambda a: ~a.is_unsigned,
        ".isNegative": _is_below_zero,
        ".isNonNegative": lambda a: ~_is_below_zero(a),
        ".isStrictlyPositive": lambda a: ~_is_below_zero(a) & (a.number != 0),
    }
)
declare(APSInt, Integer)(
    {
        ".trunc": lambda a, width: APSInt(a.number.trunc(width.unsigned), a.is_unsigned),
        ".extend": lambda a, width: APSInt(_by_sign(".sext", ".zext", a, width), a.is_unsigned),
        ".extOrTrunc": lambda a, width: APSInt(_by_sign(".sextOrTrunc", ".zextOrTrunc", a, width), a.is_unsigned),
    }
)
declare(Integer, Bool)({"APSInt::APSInt": lambda width, is_unsigned: APSInt(ap_int(width.unsigned, 0), is_unsigned)})
declare(APInt, Bool)({"APSInt::APSInt": APSInt})
declare(changed(APInt), object)({f".{name}InPlace": partial(_in_place, f".{name}") for name in ("ashr", "lshr")})
declare(Integer, Integer, Reference)(
    {f"{name}Overflow": partial(_overflows, sign) for name, sign in (("Add", "+"), ("Sub", "-"), ("Mul", "*"))}
)
declare(Integer, Integer)({"divideCeilSigned": _divide_ceil_signed, "divideCeil": _divide_ceil})
declare(Integer, Integer)({"divideFloorSigned": _divide_floor_signed, "mod": _mod})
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
        ".exactLogBase2": lambda a: ite(_is_power_of_two(a), _log2(a).to(INT), INT.of(-1)),
        ".ceilLogBase2": lambda a: _counted(active_bits, a - 1),
        ".countl_zero .countLeadingZeros": partial(_counted, leading_zeros),
        ".countl_one .countLeadingOnes": partial(_counted, leading_zeros, inverted=True),
        ".countr_zero .countTrailingZeros": partial(_counted, trailing_zeros),
        ".countr_one .countTrailingOnes": partial(_counted, trailing_zeros, inverted=True),
        ".popcount": partial(_counted, population),
        ".reverseBits": APInt.reverse_bits,
        ".getActiveBits": partial(_counted, active_bits),
        ".getNumSignBits": lambda a: Integer(_sign_bits(a), UNSIGNED),
        ".getSignificantBits": lambda a: Integer(a.bits.width - _sign_bits(a) + 1, UNSIGNED),
        ".isMask": lambda a: (a != 0) & ((a & (a + 1)) == 0),
        ".isNegatedPowerOf2": lambda a: _is_negative(a) & _is_power_of_two(-a),
        ".trySExtValue": partial(_if_it_fits, INT64),
        ".tryZExtValue": partial(_if_it_fits, UINT64),
        ".abs": lambda a: ite(_is_negative(a), -a, a),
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
        ".concat": APInt.concat,
        ".intersects": lambda a, b: (a & b) != 0,
        ".isSubsetOf": lambda a, b: (a & ~b) == 0,
        "APInt::isSameValue": lambda a, b: a.bits.unsigned == b.bits.unsigned,
        ".eq": APInt.__eq__,
        ".ne": APInt.__ne__,
        "APIntOps::mulhs": APInt.mulhs,
        "APIntOps::mulhu": APInt.mulhu,
        **{f"APIntOps::{name}": partial(_picked, *own) for name, own in _EXTREMA.items()},
    }
)
declare(APInt, Integer)(
    {
        **_RELATIONS,
        **{f".{name}": partial(_shifted, getattr(APInt, name)) for name in _SHIFTS},
        **{f".{name}": partial(_resized, resize) for name, resize in _RESIZES.items()},
        "[]": _bit,
        ".isIntN": _fits_unsigned,
        ".isSignedIntN": _fits_signed,
        ".getLimitedValue": lambda a, limit: Integer(a.bits.unsigned.min(limit.to(UINT64).value), UINT64),
    }
)
declare(APInt, Integer, Integer)(
    {".extractBits": lambda a, count, place: a.extract_bits(count.unsigned, place.unsigned)}
)
declare(changed(APInt))({".flipAllBits": lambda own: own.set(~own.get()), ".negate": lambda own: own.set(-own.get())})
declare(changed(APInt), Integer)({".setBit": partial(_with_bit, True), ".clearBit": partial(_with_bit, False)})
declare(changed(APInt), APInt, Integer)({".insertBits": _insert})
declare(Integer, APInt)({"APInt::getSplat": lambda width, a: a.splat(width.unsigned)})
declare(Integer, Integer, Integer)({"APInt::getBitsSet": _bits_between})
declare()({"APInt::getZeroWidth": lambda: ap_int(0, 0)})
declare(APInt, APInt, Reference)({f".{name}": partial(_noting_overflow, f) for name, f in _OVERFLOWING.items()})
declare(Integer, Integer)(
    {
        "APInt::APInt": _constructed,
        "APInt::getOneBitSet": partial(_bits, is_one_bit=True),
        "APInt::getLowBitsSet": partial(_bits, is_one_bit=False),
        "APInt::getHighBitsSet": _high_bits,
    }
)
declare(Integer, Integer, Bool)({"APInt::APInt": _constructed})
declare(Integer, Integer, Bool, Bool)({"APInt::APInt": _constructed})
declare(Integer)(
    {
        "isPowerOf2_32": lambda n: _is_power_of_two(_word(UNSIGNED, n)),
        "isPowerOf2_64": lambda n: _is_power_of_two(_word(UINT64, n)),
        "Log2_32": lambda n: _log2(_word(UNSIGNED, n)),
        "Log2_64": lambda n: _log2(_word(UINT64, n)),
        "APInt::getZero APInt::getMinValue": lambda width: ap_int(width.unsigned, 0),
        "APInt::getAllOnes APInt::getMaxValue": lambda width: ~ap_int(width.unsigned, 0),
        "APInt::getSignedMinValue APInt::getSignMask": lambda width: _signed_limits(width)[0],
        "APInt::getSignedMaxValue": lambda width: _signed_limits(width)[1],
    }
)

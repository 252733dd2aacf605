"""`APFloat`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import inf, nan
from typing import Any, NoReturn

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import Int64
from verify.base.small_vector import pick
from verify.cpp.api.host_floats import host_type, number_of, to_host
from verify.cpp.api.overloads import changed, declare
from verify.cpp.values.conditions import holds
from verify.cpp.values.enums import Case
from verify.cpp.values.flow import decided
from verify.cpp.values.integers import INT, UNSIGNED, Integer
from verify.cpp.values.machine import Computed, Reference
from verify.cpp.values.objects import APSInt, Double, Pointer, Semantics
from verify.definition.attribute_values import EnumValue
from verify.ir.elements import Element, Family
from verify.ir.schema import EnumSchema
from verify.ir.types import FloatType, Type, cast
from verify.model.apfloat import APFloat, float_attr, is_representable_by, max_exponent, precision
from verify.model.apint import APInt
from verify.smt.terms import dag as t
from verify.smt.terms.floats import Float
from verify.smt.terms.softfloat import FORMATS, Rounding
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import FALSE, Bool, Int, assume, integer, ite, pow2, unknown_int
from verify.smt.terms.words import Word


def _enum(name: str, **numbers: int) -> EnumSchema:
    return EnumSchema(name, tuple((case, case, number) for case, number in numbers.items()))


ROUNDING = _enum(
    "llvm::RoundingMode", TowardZero=0, NearestTiesToEven=1, TowardPositive=2, TowardNegative=3, NearestTiesToAway=4
)
STATUS = _enum("APFloat::opStatus", opOK=0, opInvalidOp=1, opDivByZero=2, opOverflow=4, opUnderflow=8, opInexact=16)
ORDER = _enum("APFloat::cmpResult", cmpLessThan=0, cmpEqual=1, cmpGreaterThan=2, cmpUnordered=3)
FORMAT = _enum("APFloat::Semantics", S_IEEEhalf=0, S_BFloat=1, S_IEEEsingle=2, S_IEEEdouble=3, S_IEEEquad=4)

_FORMAT_NAMES = {"IEEEhalf": "f16", "BFloat": "bf16", "IEEEsingle": "f32", "IEEEdouble": "f64"}
"""In the order of `FORMAT`."""
_MODES = [Rounding.TOWARD_ZERO, Rounding.TO_NEAREST_EVEN, Rounding.UPWARD, Rounding.DOWNWARD, Rounding.TO_NEAREST_AWAY]
"""In the order of `ROUNDING`."""


def _first_of(enum: EnumSchema, *options: tuple[Bool, Int | int], otherwise: int = 0) -> Case:
    number = integer(otherwise)
    for condition, own in reversed(options):
        number = ite(condition, integer(own), number)
    return Case(enum, EnumValue(number, enum))


def _no_status() -> NoReturn:
    raise Unsupported("the status of this operation on floats has no model")


def _mode(rounding: Case) -> Int:
    mode: Int = pick(list(map(integer, _MODES)), rounding.number, None)
    return mode


def _require_mode(rounding: Case, wanted: Rounding) -> None:
    if not holds(_mode(rounding) == wanted):
        raise Unsupported("this rounding mode has no model here")


def _semantics(number: APFloat) -> Semantics:
    return Semantics(Element(number.number.format + Family.FIRST_FLOAT, number.bits.width))


def _type(semantics: Semantics) -> Type:
    return Type(semantics.element)


def _nearest(number: float, semantics: Semantics, is_negative: Bool = FALSE) -> APFloat:
    made = APFloat.of(float_attr(_type(semantics), number).first, semantics.element)
    return ite(is_negative, -made, made)


def _of_bits(semantics: Semantics, bits: APInt) -> APFloat:
    element = semantics.element
    require(bits.width.value == element.width, "an APFloat needs as many bits as its format has", latent=True)
    return APFloat.of(Word(element.width, bits.bits.raw), element)


def _of_whole_number(semantics: Semantics, number: Integer) -> APFloat:
    if not number.value.is_constant or not 0 <= (whole := number.value.concrete()) < 1 << 53:
        raise Unsupported("an APFloat is made only from an integer that is a small constant")
    return _nearest(float(whole), semantics)


def _largest(semantics: Semantics, is_negative: Bool = FALSE) -> APFloat:
    infinity = _nearest(inf, semantics, is_negative).bits
    return APFloat.of(infinity.like(infinity.raw - 1), semantics.element)


def _convert(own: Reference, semantics: Semantics, rounding: Case, loses_information: Pointer) -> Case:
    number: APFloat = own.get()
    mode, element = _mode(rounding), semantics.element
    result, has_fault = number.convert(_type(semantics), Int64(mode))
    is_lossy = number.number.converted(element.float_format, element.width, mode).widened != number.number.widened
    own.set(result)
    loses_information.target.set(has_fault & (is_lossy | ~number.is_signaling))
    inexact = ite(result.is_infinite, integer(20), ite(result.number.is_normal, integer(16), integer(24)))
    return _first_of(STATUS, (has_fault & number.is_signaling, 1), (has_fault & ~number.is_nan, inexact))


def _from_integer(own: Reference, number: APInt, is_signed: Bool, rounding: Case) -> Reference:
    _require_mode(rounding, Rounding.TO_NEAREST_EVEN)
    own.set(APFloat.from_integer(number, _type(_semantics(own.get())), bool(decided(is_signed))))
    return Computed(_no_status)


def _to_integer(number: APFloat, result: Reference, rounding: Case, is_exact: Pointer) -> Case:
    own = number.number
    if not holds(_mode(rounding) == Rounding.TOWARD_ZERO):
        _require_mode(rounding, Rounding.TO_NEAREST_EVEN)
        own = own.to_integral(Rounding.TO_NEAREST_EVEN)
    wanted: APSInt = result.get()
    made, is_invalid = APFloat(own).to_integer(wanted.number.width, not wanted.is_unsigned)
    is_whole = APFloat(Float.of_integer(own.format, own.bits.width, own.integer_part)).compare(number).equal
    result.set(APSInt(made, wanted.is_unsigned))
    is_exact.target.set(~is_invalid & is_whole & ~(number.is_zero & number.is_negative))
    return _first_of(STATUS, (is_invalid, 1), (~is_whole, 16))


def _compare(a: APFloat, b: APFloat) -> Case:
    order = a.compare(b)
    return _first_of(ORDER, (order.less, 0), (order.equal, 1), (order.greater, 2), otherwise=3)


def _exponent(number: APFloat) -> Integer:
    """`ilogb`. Of a number below 1, a proof knows only that it is negative."""
    own = number.number
    if not own.bits.raw.term.support & ~(own.format.term.support | own.bits.width.term.support):
        # A limit of the format, which is a constant once that is known.
        form = FORMATS[known := own.format.concrete()]
        fixed = {own.format.term: t.const(known), own.bits.width.term: t.const(form.width)}
        own = Float(integer(known), Word(integer(form.width), Int(t.substitute(own.bits.raw.term, fixed))))
    if own.format.is_constant and own.bits.raw.is_constant and not (own.is_nan | own.is_infinite | own.is_zero):
        value = abs(FORMATS[own.format.concrete()].value(own.bits.unsigned.concrete()))
        return INT.of(value.numerator.bit_length() - value.denominator.bit_length())
    whole = abs(own.integer_part)
    exponent = unknown_int(Key("ilogb"), own.format, own.bits.unsigned, role=Role.INTERNAL, low=-1074, high=1023)
    power = pow2(exponent.max(0))
    is_right = ite(whole > 0, (exponent >= 0) & (power <= whole) & (whole < 2 * power), exponent < 0)
    assume((~own.is_nan & ~own.is_infinite & ~own.is_zero).implies(is_right))
    for is_special, code in ((own.is_zero, INT.low + 1), (own.is_infinite, INT.high), (own.is_nan, INT.low)):
        exponent = ite(is_special, integer(code), exponent)
    return Integer(exponent, INT)


def _in_place(compute: Callable[..., APFloat], own: Reference, *others: Any) -> Reference:
    own.set(compute(own.get(), *others))
    return Computed(_no_status)


def _rounded(compute: Callable[..., APFloat], own: Reference, other: APFloat, rounding: Case) -> Reference:
    _require_mode(rounding, Rounding.TO_NEAREST_EVEN)
    return _in_place(compute, own, other)


def _magnitude(number: APFloat) -> APFloat:
    return ite(number.is_negative, -number, number)


def _as_float(number: APFloat) -> Double:
    fits = is_representable_by(_type(_semantics(number)), host_type(is_single=True))
    require(fits, "convertToFloat needs a format that a float holds", latent=True)
    return to_host(number, single=True)


def _format_case(semantics: Semantics) -> Case:
    own = semantics.element
    own.restrict_to_basic_numbers()
    families = (Element.float_named(name).family for name in _FORMAT_NAMES.values())
    return _first_of(FORMAT, *((own.family == family, number) for number, family in enumerate(families)))


def _size_in_bits(semantics: Semantics) -> Integer:
    semantics.element.restrict_to_basic_numbers()
    return Integer(semantics.element.width, UNSIGNED)


def _to_integral(own: Reference, rounding: Case) -> Case:
    number: APFloat = own.get()
    rounded = APFloat(number.number.to_integral(Rounding(_mode(rounding).concrete())))
    own.set(ite(number.is_nan, APFloat(number.number.quieted()), rounded))
    return _first_of(STATUS, (number.is_signaling, 1), (~number.is_nan & (rounded != number), 16))


def _with_sign_of(number: APFloat, other: APFloat) -> APFloat:
    return APFloat(number.number.with_sign(other.is_negative))


_SPECIAL: dict[str, Callable[..., APFloat]] = {
    "APFloat::getZero": partial(_nearest, 0.0),
    "APFloat::getInf": partial(_nearest, inf),
    "APFloat::getNaN APFloat::getQNaN": partial(_nearest, nan),
    "APFloat::getLargest": _largest,
}
_ARITHMETIC = {
    "add": APFloat.__add__,
    "subtract": APFloat.__sub__,
    "multiply": APFloat.__mul__,
    "divide": APFloat.__truediv__,
}

declare(APFloat)(
    {
        ".isZero": lambda a: a.is_zero,
        ".isNonZero": lambda a: ~a.is_zero,
        ".isPosZero": lambda a: a.is_zero & ~a.is_negative,
        ".isNegZero": lambda a: a.is_zero & a.is_negative,
        ".isNegative": lambda a: a.is_negative,
        ".isNaN": lambda a: a.is_nan,
        ".isSignaling": lambda a: a.is_signaling,
        ".isInfinity": lambda a: a.is_infinite,
        ".isPosInfinity": lambda a: a.is_infinite & ~a.is_negative,
        ".isNegInfinity": lambda a: a.is_infinite & a.is_negative,
        ".isFinite": lambda a: ~a.is_nan & ~a.is_infinite,
        ".bitcastToAPInt": lambda a: APInt(a.bits),
        ".getSemantics": _semantics,
        ".isNormal": lambda a: a.number.is_normal,
        ".isDenormal": lambda a: ~(a.number.is_normal | a.is_zero | a.is_nan | a.is_infinite),
        ".convertToDouble": partial(to_host, single=False),
        ".convertToFloat": _as_float,
        "ilogb": _exponent,
        "neg": APFloat.__neg__,
        "abs": _magnitude,
    }
)
declare(APFloat, float)({".isExactlyValue": APFloat.is_exactly})
declare(APFloat, APFloat)(
    {
        ".compare": _compare,
        ".bitwiseIsEqual": lambda a, b: (a.number.format == b.number.format) & a.bits.equals(b.bits),
        **{name: getattr(APFloat, name) for name in ("maximum", "minimum", "maxnum", "minnum")},
    }
)
declare(changed(APFloat))(
    {".changeSign": partial(_in_place, APFloat.__neg__), ".clearSign": partial(_in_place, _magnitude)}
)
declare(changed(APFloat), APFloat)(
    {".mod": partial(_in_place, APFloat.mod), ".copySign": partial(_in_place, _with_sign_of)}
)
declare(changed(APFloat), Case)({".roundToIntegral": _to_integral})
declare(APFloat, Semantics)({".getSizeInBits": lambda _, own: _size_in_bits(own)})
declare(Double)({"APFloat::APFloat": number_of})
declare(float)({"APFloat::APFloat": number_of})
declare()(
    {
        f"APFloat::{name}": partial(lambda own: Semantics(Element.float_named(own)), own)
        for name, own in _FORMAT_NAMES.items()
    }
)
declare(changed(APFloat), APFloat, Case)({f".{name}": partial(_rounded, own) for name, own in _ARITHMETIC.items()})
declare(changed(APFloat), Semantics, Case, Pointer)({".convert": _convert})
declare(changed(APFloat), APInt, Bool, Case)({".convertFromAPInt": _from_integer})
declare(APFloat, changed(APSInt), Case, Pointer)({".convertToInteger": _to_integer})
declare(Semantics)(
    {
        **_SPECIAL,
        "APFloat::APFloat": partial(_nearest, 0.0),
        "APFloat::getSizeInBits APFloat::semanticsSizeInBits": _size_in_bits,
        "APFloat::SemanticsToEnum": _format_case,
        "APFloat::getOne": partial(_nearest, 1.0),
        "APFloat::semanticsPrecision": lambda own: Integer(precision(_type(own)).value, UNSIGNED),
        "APFloat::semanticsMaxExponent": lambda own: Integer(max_exponent(_type(own)).value, INT),
    }
)
declare(Semantics, Integer)({"APFloat::APFloat": _of_whole_number})
declare(Semantics, APInt)({"APFloat::APFloat": _of_bits})
declare(Semantics, Bool)(_SPECIAL)
declare(Semantics, Semantics)({"APFloat::isRepresentableBy": lambda a, b: is_representable_by(_type(a), _type(b))})
declare(Type)(
    {
        ".getFloatSemantics": lambda type_: Semantics(cast(FloatType, type_).element),
        ".getFPMantissaWidth": lambda type_: Integer(precision(type_).value, UNSIGNED),
    }
)

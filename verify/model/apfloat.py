"""LLVM's `APFloat`, and the matchers that give one."""

from __future__ import annotations

from math import nan

from attrs import astuple, frozen

from verify.base.faults import require
from verify.base.int64 import Int64, Int64Like, int64
from verify.base.releases import release_in, since
from verify.ir.attributes import Attribute
from verify.ir.elements import Element
from verify.ir.ssa import Value
from verify.ir.types import FloatType, Type, cast
from verify.model.apint import APInt
from verify.model.attribute_builders import integer_attr
from verify.model.matchers import is_matched_as_number
from verify.smt.terms.float_terms import by_format, holds_all_of
from verify.smt.terms.floats import Float
from verify.smt.terms.softfloat import Rounding
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import FALSE, Bool, BoolLike, any_of, integer, ite, pow2
from verify.smt.terms.words import Word


def _float_element(type_: Type) -> Element:
    element = cast(FloatType, type_).element
    element.restrict_to_basic_numbers()
    return element


@frozen(eq=False)
class Comparison(Symbolic):
    """`APFloat::cmpResult`. Exactly one holds."""

    less: Bool
    equal: Bool
    greater: Bool
    unordered: Bool

    def __eq__(self, other: Comparison) -> Bool:  # type: ignore[override]
        return any_of(a & b for a, b in zip(astuple(self), astuple(other), strict=True))

    def __ne__(self, other: Comparison) -> Bool:  # type: ignore[override]
        return ~(self == other)


@frozen(eq=False)
class APFloat(Symbolic):
    """Arithmetic rounds to nearest, ties to even."""

    number: Float

    @staticmethod
    def of(bits: Word, element: Element) -> APFloat:
        element.restrict_to_basic_numbers()
        return APFloat(Float(element.float_format, bits))

    @property
    def bits(self) -> Word:
        return self.number.bits

    @property
    def is_nan(self) -> Bool:
        return self.number.is_nan

    @property
    def is_signaling(self) -> Bool:
        return self.number.is_signaling

    @property
    def is_zero(self) -> Bool:
        return self.number.is_zero

    @property
    def is_infinite(self) -> Bool:
        return self.number.is_infinite

    @property
    def is_negative(self) -> Bool:
        return self.number.is_negative

    def is_exactly(self, number: float) -> Bool:
        """`isExactlyValue`: it has the bits of `number` in its own format, so -0.0 is not 0.0."""
        return self.bits.signed == self.number.nearest_to(number).bits.raw

    def has_exponent_in(self, low: Int64Like, high: Int64Like) -> Bool:
        """Whether it is finite and `ilogb` is from `low` to `high`, which are not negative."""
        whole = abs(self.number.integer_part)
        return (whole >= pow2(int64(low).value)) & (whole < pow2(int64(high).value + 1))

    def _other(self, other: APFloat) -> Float:
        require(other.number.format == self.number.format, "APFloat operands need one format", latent=True)
        return Float(self.number.format, self.bits.like(other.bits.raw))

    def _result(self, other: APFloat, result: Float) -> APFloat:
        """The first NaN among the operands, made quiet. A new NaN is positive."""
        a, b = self.number, other.number
        made = ite(result.is_nan, a.nearest_to(nan), result)
        return APFloat(ite(a.is_nan, a.quieted(), ite(b.is_nan, b.quieted(), made)))

    def __neg__(self) -> APFloat:
        return APFloat(-self.number)

    def __add__(self, other: APFloat) -> APFloat:
        return self._result(other, self.number + self._other(other))

    def __sub__(self, other: APFloat) -> APFloat:
        return self._result(other, self.number - self._other(other))

    def __mul__(self, other: APFloat) -> APFloat:
        return self._result(other, self.number * self._other(other))

    def __truediv__(self, other: APFloat) -> APFloat:
        return self._result(other, self.number / self._other(other))

    def mod(self, other: APFloat) -> APFloat:
        """C's `fmod`."""
        return self._result(other, self.number % self._other(other))

    def compare(self, other: APFloat) -> Comparison:
        order = self.number.compared_to(self._other(other))
        ordered = ~self.is_nan & ~other.is_nan
        return Comparison(ordered & (order < 0), ordered & (order == 0), ordered & (order > 0), ~ordered)

    def __eq__(self, other: APFloat) -> Bool:  # type: ignore[override]
        if other is None:
            return FALSE
        if not isinstance(other, APFloat):
            raise TypeError(f"an APFloat is compared with {type(other).__name__}; use `is_exactly`")
        return self.compare(other).equal

    def __ne__(self, other: APFloat) -> Bool:  # type: ignore[override]
        return ~(self == other)

    def _is_below(self, other: APFloat) -> Bool:
        opposite_zeros = self.is_zero & other.is_zero & self.is_negative & ~other.is_negative
        return opposite_zeros | self.compare(other).less

    def _nan_wins(self, other: APFloat, takes_other: Bool) -> APFloat:
        a, b = self.number, other.number
        return APFloat(ite(a.is_nan, a.quieted(), ite(b.is_nan, b.quieted(), ite(takes_other, b, a))))

    def _nan_loses(self, other: APFloat, takes_other: Bool) -> APFloat:
        a, b, signals = self.number, other.number, release_in(since(21))
        quiet = ite(a.is_nan | (~b.is_nan & takes_other), b, a)
        return APFloat(ite(signals & a.is_signaling, a.quieted(), ite(signals & b.is_signaling, b.quieted(), quiet)))

    def maximum(self, other: APFloat) -> APFloat:
        return self._nan_wins(other, self._is_below(other))

    def minimum(self, other: APFloat) -> APFloat:
        return self._nan_wins(other, other._is_below(self))

    def maxnum(self, other: APFloat) -> APFloat:
        """As in `minnum`, a NaN loses, except that a signaling one wins since release 21."""
        return self._nan_loses(other, self._is_below(other))

    def minnum(self, other: APFloat) -> APFloat:
        return self._nan_loses(other, other._is_below(self))

    def convert(self, type_: Type, mode: Int64Like = Rounding.TO_NEAREST_EVEN) -> tuple[APFloat, Bool]:
        """The result, and whether the conversion lost information or reported any status."""
        element = _float_element(type_)
        result = self.number.converted(element.float_format, element.width, int64(mode).value)
        # To its own format, even a signaling NaN stays as it is.
        stays = self.is_signaling & (self.number.format == element.float_format)
        is_lossy = self.is_signaling | (result.widened != self.number.widened)
        return APFloat(ite(stays, self.number, result.quieted())), is_lossy & ~stays

    @staticmethod
    def from_integer(value: APInt, type_: Type, signed: bool) -> APFloat:
        """`convertFromAPInt`."""
        element = _float_element(type_)
        require(value.width > 0, "convertFromAPInt needs a width of at least 1")
        number = value.bits.signed if signed else value.bits.unsigned
        return APFloat(Float.of_integer(element.float_format, element.width, number))

    def to_integer(self, width: Int64Like, signed: bool) -> tuple[APInt, Bool]:
        """`convertToInteger` toward zero: the result, and whether it is invalid. Then it saturates."""
        bits = Word(int64(width).value, self.number.integer_part)
        fits = bits.fits_signed(bits.raw) if signed else bits.fits_unsigned(bits.raw)
        writes_outside = (release_in(19) & ~self.is_zero) | (~self.is_nan & ~self.is_zero & ~self.is_negative & signed)
        require((bits.width > 0) | ~writes_outside, "convertToInteger needs a width of at least 1")
        require(bits.width > 0, "convertToInteger needs a width of at least 1", latent=True)
        is_invalid = self.is_nan | self.is_infinite | ~fits
        end = pow2(bits.width - int(signed))
        nearest = ite(self.is_nan, integer(0), ite(self.is_negative, -end if signed else integer(0), end - 1))
        return APInt(bits.like(ite(is_invalid, nearest, bits.raw))), is_invalid

    def merge(self, condition: Bool, other: APFloat) -> APFloat:
        return APFloat(ite(condition, self.number, other.number))


def float_constant(value: Value) -> APFloat | None:
    """`m_ConstantFloat`: the number in a scalar or splat constant."""
    attribute = value.attribute
    if attribute.holds_one_float & is_matched_as_number(value):
        return APFloat.of(attribute.first, attribute.type.element)
    return None


def float_attr(type_: Type, number: float) -> Attribute:
    """`Builder::getFloatAttr`."""
    element = _float_element(type_)
    return Attribute.uniform(type_, Float.zero(element.float_format, element.width).nearest_to(number).bits)


def scalar_bits(attribute: Attribute) -> APInt:
    """The bits of a `FloatAttr`, or else of `cast<IntegerAttr>`."""
    require(attribute.is_number, "cast<IntegerAttr> needs an IntegerAttr")
    return APInt(attribute.first)


def scalar_attr(type_: Type, bits: APInt) -> Attribute:
    """A `FloatAttr` or an `IntegerAttr` with these bits."""
    if not type_.is_float:
        return integer_attr(type_, bits)
    require(type_.width == bits.width, "a constant needs the width of its type", latent=True)
    return Attribute.uniform(type_, Word(type_.element.width, bits.bits.raw))


def precision(type_: Type) -> Int64:
    """`getFPMantissaWidth`, which counts the hidden bit."""
    return Int64(by_format(_float_element(type_).float_format, lambda form: form.precision))


def max_exponent(type_: Type) -> Int64:
    """`APFloat::semanticsMaxExponent`."""
    return Int64(by_format(_float_element(type_).float_format, lambda form: form.max_exponent))


def is_representable_by(narrow: Type, wide: Type) -> Bool:
    """`APFloat::isRepresentableBy`."""
    return holds_all_of(*(_float_element(type_).float_format for type_ in (wide, narrow)))


def integer_limits(width: Int64Like, signed: bool) -> tuple[APInt, APInt]:
    """`APInt::getSignedMinValue` and `getSignedMaxValue`, or `getMinValue` and `getMaxValue`."""
    bits = int64(width).value
    require((bits > 0) | (not signed), "a signed limit needs a width of at least 1", latent=True)
    end = pow2(bits - int(signed))
    return APInt(Word.of(bits, -end if signed else 0)), APInt(Word(bits, end - 1))


def unreachable(claim: str, latent: BoolLike = False) -> None:
    """`llvm_unreachable`. With `latent`, a build without assertions may run on."""
    require(False, claim, latent=latent)

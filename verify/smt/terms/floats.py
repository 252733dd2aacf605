"""Floats of a symbolic format. They carry their bits, so a NaN keeps its payload."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from math import copysign, inf, nan

from attrs import frozen

from verify.smt.terms.dag import Term
from verify.smt.terms.float_encodings import ENCODINGS, Encoding, NaNs
from verify.smt.terms.float_terms import WIDEST_FORMAT, by_format, format_at, index_of, is_carrier, is_nan, operation
from verify.smt.terms.softfloat import FORMATS, WIDEST, Format, Rounding
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import FALSE, Bool, Int, IntLike, boolean, integer, ite
from verify.smt.terms.words import Word

_ENCODINGS = dict(enumerate(ENCODINGS, len(FORMATS)))


def _encoding(format_: Int) -> Encoding | None:
    return _ENCODINGS.get(format_.term.param) if format_.is_constant else None


@lru_cache(maxsize=1 << 12)
def _decoded(format_: int, bits: Term) -> Float:
    encoding = _ENCODINGS[format_]
    return Float(index_of(encoding.carrier), Word.of(encoding.carrier.width, encoding.decoded(Int(bits))))


@frozen(eq=False)
class Float(Symbolic):
    """IEEE 754 arithmetic, to nearest and ties to even. Which NaN it gives is not specified."""

    format: Int
    """An index into `FLOAT_FORMATS`. One that is not a constant must be that of a basic format."""
    bits: Word
    is_lost: Bool = FALSE
    """The operation that gave it had a result for which the format has nothing, such as a NaN in f4E2M1FN."""

    @property
    def _carried(self) -> Float:
        """The same number, in a format that the float operators have."""
        return _decoded(self.format.concrete(), self.bits.signed.term) if _encoding(self.format) else self

    def _constant(self, constant: Callable[[Format], int]) -> Int:
        return by_format(self._carried.format, constant)

    def _operation(self, name: str, *operands: IntLike) -> Int:
        return operation(name, self._carried.format, *operands)

    def _shown_as(self, name: str, *operands: Float) -> Float:
        self.bits.shown_as(name, *(each.bits for each in operands))
        return self

    def _nearest(self, carried: Float) -> Float:
        return carried.converted(self.format, self.bits.width) if _encoding(self.format) else carried

    def _of_signed(self, signed: Int) -> Float:
        return self._nearest(Float(self._carried.format, self._carried.bits.like(signed)))

    @property
    def magnitude(self) -> Int:
        """The bits without the sign. For a format that has a carrier they are those of the carrier."""
        return self._operation("magnitude", self._carried.bits.signed)

    def like(self, negative: Bool, magnitude: Int) -> Float:
        sign_bit = self._constant(lambda form: form.sign_bit)
        return self._of_signed(ite(negative, magnitude - sign_bit, magnitude))

    def with_sign(self, negative: Bool) -> Float:
        if (encoding := _encoding(self.format)) and encoding.has_negative_zero:
            return Float(self.format, self.bits.like(encoding.with_sign(self.bits.signed, negative)))
        return self.like(negative, self.magnitude)

    @property
    def canonical(self) -> Float:
        return self._nearest(self._carried)

    @property
    def plain_nan(self) -> Word:
        """Some quiet NaN, if the format has one."""
        return self.bits.like(encoding.plain_nan if (encoding := _encoding(self.format)) else -1)

    def nearest_to(self, number: float) -> Float:
        if _encoding(self.format):
            return self._nearest(Float.zero(WIDEST_FORMAT, integer(WIDEST.width)).nearest_to(number))
        return self.like(boolean(copysign(1, number) < 0), self._constant(lambda form: form.from_python(abs(number))))

    def outermost(self, negative: bool) -> Float:
        """The greatest float of its format, or the least. That is an infinity if there is one."""
        encoding = _encoding(self.format)
        if encoding is None or encoding.nans is NaNs.ABOVE_INFINITY:
            return self.nearest_to(-inf if negative else inf)
        beyond = 1e300 if not negative else -1e300 if encoding.has_sign else 0.0
        wide = Float.zero(WIDEST_FORMAT, integer(WIDEST.width)).nearest_to(beyond)
        return wide.converted(self.format, self.bits.width, Rounding.TOWARD_ZERO)

    def extremum_of_none(self, is_maximum: bool, ignores_nan: Bool) -> Float:
        """What loses against every float of its format. That is a NaN if those are ignored, and it has one."""
        no_number = self.nearest_to(nan)
        return ite(ignores_nan & ~no_number.is_lost, no_number, self.outermost(negative=is_maximum))

    @property
    def is_negative(self) -> Bool:
        return self._carried.bits.signed < 0

    @property
    def is_nan(self) -> Bool:
        return is_nan(self._carried.format, self._carried.bits.signed)

    @property
    def is_signaling(self) -> Bool:
        is_loud = self.magnitude < self._constant(lambda form: form.quiet_nan)
        return (self.is_nan & is_loud).shown_as("is_signaling({})", self.bits.raw)

    @property
    def is_infinite(self) -> Bool:
        return (self.magnitude == self._constant(lambda form: form.infinity)).shown_as("is_infinite({})", self.bits.raw)

    @property
    def is_zero(self) -> Bool:
        return self.magnitude == 0

    @property
    def is_normal(self) -> Bool:
        encoding = _encoding(self.format)
        smallest = self._constant(
            lambda form: form.power_of_two(encoding.grid.least_normal) if encoding else 1 << (form.precision - 1)
        )
        return (self.magnitude >= smallest) & (self.magnitude < self._constant(lambda form: form.infinity))

    @property
    def _rank(self) -> Int:
        """Ordered as the numbers are, with -0 below +0."""
        return ite(self.is_negative, -self.magnitude - 1, self.magnitude)

    def extremum(self, other: Float, is_maximum: bool) -> Float:
        """A NaN wins."""
        chosen = ite(self.is_nan | (~other.is_nan & ((self._rank > other._rank) == is_maximum)), self, other)
        return chosen._shown_as("fmaximum" if is_maximum else "fminimum", self, other)

    def compared_to(self, other: Float) -> Int:
        """Has the sign of `self - other`, unless either is a NaN."""
        difference = self._operation("difference", self.magnitude, other.magnitude)
        outward = ite(self.is_negative == other.is_negative, difference, self.magnitude + other.magnitude)
        return ite(self.is_negative, -outward, outward).shown_as("fcompare({}, {})", self.bits.raw, other.bits.raw)

    def quieted(self) -> Float:
        quiet_bit = self._constant(lambda form: form.quiet_nan - form.infinity)
        quiet = self._of_signed(self._carried.bits.signed + ite(self.is_signaling, quiet_bit, integer(0)))
        return quiet._shown_as("quieted", self)

    def __neg__(self) -> Float:
        return self.with_sign(~self.is_negative)._shown_as("fneg", self)

    def __add__(self, other: Float) -> Float:
        total = self._of_signed(self._operation("add", self._carried.bits.signed, other._carried.bits.signed))
        return total._shown_as("fadd", self, other)

    def __sub__(self, other: Float) -> Float:
        return self._nearest(self._carried + -other._carried)

    def _on_magnitudes(self, name: str, other: Float, negative: Bool) -> Float:
        return self.like(negative, self._operation(name, self.magnitude, other.magnitude))._shown_as(
            f"f{name[:3]}", self, other
        )

    def __mul__(self, other: Float) -> Float:
        return self._on_magnitudes("multiply", other, self.is_negative != other.is_negative)

    def __truediv__(self, other: Float) -> Float:
        return self._on_magnitudes("divide", other, self.is_negative != other.is_negative)

    def __mod__(self, other: Float) -> Float:
        """C's `fmod`."""
        return self._on_magnitudes("remainder", other, self.is_negative)

    def multiply_add(self, factor: Float, addend: Float) -> Float:
        if (encoding := _encoding(self.format)) and encoding.precision < encoding.carrier.precision:
            # The carrier could round a result to a tie. f64 has each that is near one exactly.
            a, b, c = (each.converted(WIDEST_FORMAT, integer(WIDEST.width)) for each in (self, factor, addend))
            return self._nearest(a.multiply_add(b, c))
        operands = (each._carried.bits.signed for each in (self, factor, addend))
        return self._of_signed(self._operation("multiply_add", *operands))

    def square_root(self) -> Float:
        root = self.like(self.is_negative, self._operation("square_root", self.magnitude))
        return ite(self.is_negative & ~self.is_zero, self.nearest_to(nan), root)

    def to_integral(self, mode: Rounding) -> Float:
        def rounded(mode: Rounding) -> Int:
            return self._operation("integral", mode, self.magnitude)

        if mode not in (Rounding.UPWARD, Rounding.DOWNWARD):
            return self.like(self.is_negative, rounded(mode))
        outward = self.is_negative == (mode is Rounding.DOWNWARD)
        return self.like(self.is_negative, ite(outward, rounded(Rounding.UPWARD), rounded(Rounding.TOWARD_ZERO)))

    @property
    def widened(self) -> Int:
        """The magnitude of the same number in the widest basic format, for a float of one of those."""
        return operation("widen", self.format, self.magnitude)

    def converted(self, format_: Int, width: Int, mode: IntLike = Rounding.TO_NEAREST_EVEN) -> Float:
        if _encoding(self.format) or _encoding(format_) or is_carrier(self.format.term):
            return self._carried._encoded(format_, width, integer(mode))
        # The sign matters only to the directed modes. Leaving it out elsewhere makes more terms equal.
        directed = (integer(mode) == Rounding.DOWNWARD) | (integer(mode) == Rounding.UPWARD)
        negative = ite(directed & self.is_negative, integer(1), integer(0))
        magnitude = operation("narrow", format_, mode, negative, self.widened)
        rounded = Float.zero(format_, width).like(self.is_negative, magnitude)
        rounded.bits.raw.shown_as("fconvert[{}]({})", width, self.bits.raw)
        return rounded

    def _encoded(self, format_: Int, width: Int, mode: Int) -> Float:
        """A conversion with a format that is not basic on either side. It needs no float theory."""
        if not self.format.is_constant:
            return self.converted(WIDEST_FORMAT, integer(WIDEST.width))._encoded(format_, width, mode)
        if format_.term is self.format.term:
            return self
        if not format_.is_constant:
            cases = [self._encoded(index_of(form), width, mode) for form in FORMATS]
            return Float(format_, Word(width, by_format(format_, lambda form: cases[FORMATS.index(form)].bits.raw)))
        encoding = _encoding(format_) or Encoding.of(format_at(format_.concrete()))
        bits, is_lost = encoding.encoded(format_at(self.format.concrete()), self.is_negative, self.magnitude, mode)
        return Float(format_, Word(width, bits), is_lost)

    @staticmethod
    def zero(format_: Int, width: Int) -> Float:
        return Float(format_, Word.of(width, 0))

    @staticmethod
    def of_integer(format_: Int, width: Int, number: Int) -> Float:
        zero, encoding = Float.zero(format_, width), _encoding(format_)
        magnitude = zero._operation("from_integer", abs(number))
        if encoding and encoding.precision == 1:
            # Only this format reaches integers that its carrier rounds. Its ties go up, so the carrier must not.
            went_up = zero._operation("integer_part", magnitude) > abs(number)
            magnitude = ite(went_up, magnitude - 1, magnitude)
        nearest = zero.like(number < 0, magnitude)
        nearest.bits.raw.shown_as("to_float[{}]({})", width, number)
        return nearest

    @property
    def integer_part(self) -> Int:
        """Rounded toward zero, and 0 for an infinity or a NaN."""
        whole = self._operation("integer_part", self.magnitude)
        return ite(self.is_negative, -whole, whole).shown_as("to_integer({})", self.bits.raw)

    def merge(self, condition: Bool, other: Float) -> Float:
        format_, bits = ite(condition, self.format, other.format), ite(condition, self.bits, other.bits)
        return Float(format_, bits, ite(condition, self.is_lost, other.is_lost))

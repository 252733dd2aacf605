"""Element types: what a tensor, vector or memref holds, and the type of a scalar."""

from __future__ import annotations

from enum import IntEnum
from itertools import groupby

from attrs import field, frozen

from verify.base.context import ir_context
from verify.base.needs import Need
from verify.base.oddities import is_huge, note_oddities
from verify.base.releases import ALL_RELEASES, release_in
from verify.base.restrictions import Restriction
from verify.base.unknowns import Unknown
from verify.ir.float_formats import releases_with
from verify.smt.terms.float_encodings import FLOAT_FORMATS, Encoding
from verify.smt.terms.floats import Float
from verify.smt.terms.pairs import halves
from verify.smt.terms.softfloat import FORMATS, Format
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import (
    TRUE,
    Bool,
    Int,
    all_of,
    given,
    given_when_needed,
    integer,
    is_concrete,
    ite,
    unknown_int,
)
from verify.smt.terms.words import Word

MAX_WIDTH = (1 << 24) - 1

BASIC_FLOATS = Restriction(
    "floats",
    ", ".join(form.name for form in sorted(FORMATS, key=lambda form: form.width)),
    "in a rule, arithmetic on floats other than f16, bf16, f32 and f64 has no model",
)
_NUMBERS = Restriction("elements", "integers and floats", "arithmetic on other than integers and floats has no model")


class Family(IntEnum):
    """The sorts of element type, in the order in which counterexamples take them."""

    SIGNLESS = 0
    INDEX = 1
    SIGNED = 2
    UNSIGNED = 3
    FIRST_FLOAT = 4
    """One for each of `FLOAT_FORMATS`."""
    FIRST_STORED_FLOAT = FIRST_FLOAT + len(FORMATS)
    FIRST_COMPLEX = FIRST_FLOAT + len(FLOAT_FORMATS)
    """One for each of `_PARTS`."""
    FIRST_INTEGER_COMPLEX = FIRST_COMPLEX + len(FLOAT_FORMATS)
    OPAQUE = FIRST_INTEGER_COMPLEX + 3
    """Any type that the model knows nothing of. In this family and the next two, the width only tells types apart."""
    QUANTIZED = OPAQUE + 1
    """Opaque too, but tosa takes it."""
    VECTOR = OPAQUE + 2
    """A vector that is itself an element."""
    FIRST_NAMED = OPAQUE + 3
    """The opaque types in a file, each with a number of its own."""


_PARTS = (*range(Family.FIRST_FLOAT, Family.FIRST_COMPLEX), Family.SIGNLESS, Family.SIGNED, Family.UNSIGNED)
_TO_COMPLEX = Family.FIRST_COMPLEX - Family.FIRST_FLOAT
_PREFIXES = {Family.SIGNLESS: "i", Family.SIGNED: "si", Family.UNSIGNED: "ui"}


def _format_width(index: Int) -> Int:
    """Of one of `FLOAT_FORMATS`."""
    runs = [[*run][-1] for _, run in groupby(enumerate(FLOAT_FORMATS), lambda pair: pair[1].width)]
    width = integer(runs[-1][1].width)
    for last, form in reversed(runs[:-1]):
        if form.name == "tf32" and (index == last).is_possible:
            # Release 19 counts the bits that pad it.
            width = ite(index <= last, ite(release_in(19), integer(32), integer(form.width)), width)
        else:
            width = ite(index <= last, integer(form.width), width)
    return width


def _is_released(index: Int) -> Bool:
    """Whether the release has one of `FLOAT_FORMATS`. The later that one came, the later it is listed."""
    first = {releases_with(form.name): index for index, form in reversed(list(enumerate(FLOAT_FORMATS)))}
    return all_of((index >= start).implies(release_in(own)) for own, start in first.items() if own != ALL_RELEASES)


@frozen(eq=False)
class Element(Symbolic):
    """An element type. `index` counts as 64 bits wide, and a complex number as both of its parts."""

    family: Int
    width: Int
    text: str = field(default="", kw_only=True)
    """How a file spells an opaque type."""

    @staticmethod
    def unknown(name: str) -> Element:
        ir_context().bounds.setdefault("width", "any")
        family = unknown_int(Key(Unknown.FAMILY, name), role=Role.CHOICE, low=0, high=Family.VECTOR)
        element = Element(family, unknown_int(Key(Unknown.WIDTH, name), role=Role.WIDTH, low=0, high=MAX_WIDTH))
        fixed = {Family.INDEX: 64} | {Family.FIRST_FLOAT + i: form.width for i, form in enumerate(FORMATS)}
        has_own_width = all_of((family == code).implies(element.width == bits) for code, bits in fixed.items())
        given(has_own_width, "index and each float format have one width")
        given_when_needed(element.is_basic_number | element._is_consistent)
        note_oddities(lambda: {Need.I0: element.width == 0})
        return element

    @property
    def _is_consistent(self) -> Bool:
        """Whether one that is no basic number has the width that its family implies, and exists in the release."""
        index = self.family - ite(self.is_complex, integer(Family.FIRST_COMPLEX), integer(Family.FIRST_FLOAT))
        part = _format_width(index)
        of_floats = _is_released(index) & (self.width == ite(self.is_complex, 2 * part, part))
        # Proofs do without evenness, which only adds inputs to them.
        has_halves = self.width % 2 == 0 if is_concrete() else TRUE
        return ite(
            self.family < Family.FIRST_INTEGER_COMPLEX, of_floats, ite(self.is_complex, has_halves, self.width > 0)
        )

    @staticmethod
    def unknown_float(name: str) -> Element:
        """Its width follows from its format, which spares the solver an unknown."""
        family = unknown_int(
            Key(Unknown.FAMILY, name), role=Role.CHOICE, low=Family.FIRST_FLOAT, high=Family.FIRST_COMPLEX - 1
        )
        given_when_needed(_is_released(family - Family.FIRST_FLOAT))
        return Element(family, _format_width(family - Family.FIRST_FLOAT).shown_as(f"width({name})"))

    @staticmethod
    def float_named(name: str) -> Element:
        index = integer([form.name for form in FLOAT_FORMATS].index(name))
        return Element(index + Family.FIRST_FLOAT, _format_width(index))

    @staticmethod
    def complex_of(part: Element) -> Element:
        """A part that is left open must be a float."""
        if not part.family.is_constant:
            return Element(part.family + _TO_COMPLEX, 2 * part.width)
        return Element(integer(Family.FIRST_COMPLEX + _PARTS.index(part.family.concrete())), 2 * part.width)

    def has_family(self, family: Family) -> Bool:
        return self.family == family

    def _is_from(self, first: Family, end: Family) -> Bool:
        return (self.family >= first) & (self.family < end)

    @property
    def is_integer_or_index(self) -> Bool:
        return self._is_from(Family.SIGNLESS, Family.FIRST_FLOAT)

    @property
    def is_float(self) -> Bool:
        return self._is_from(Family.FIRST_FLOAT, Family.FIRST_COMPLEX)

    @property
    def is_basic_float(self) -> Bool:
        return self._is_from(Family.FIRST_FLOAT, Family.FIRST_STORED_FLOAT)

    @property
    def is_number(self) -> Bool:
        """`isIntOrIndexOrFloat`."""
        return self._is_from(Family.SIGNLESS, Family.FIRST_COMPLEX)

    @property
    def is_basic_number(self) -> Bool:
        return self._is_from(Family.SIGNLESS, Family.FIRST_STORED_FLOAT)

    @property
    def has_arithmetic(self) -> Bool:
        """Each format has, if it is known. One that is left open must be basic, which keeps its formulas small."""
        return self.is_integer_or_index | self.has_float_arithmetic if self.family.is_constant else self.is_basic_number

    @property
    def has_float_arithmetic(self) -> Bool:
        """Whether `Float` can read its bits."""
        if not self.family.is_constant:
            return self.is_basic_float.simplified()
        # Release 19 pads tf32 with bits that no float has.
        return self.width == self.format.width if self.is_float and self.format.name == "tf32" else self.is_float

    @property
    def is_complex(self) -> Bool:
        return self._is_from(Family.FIRST_COMPLEX, Family.OPAQUE)

    @property
    def is_complex_float(self) -> Bool:
        return self._is_from(Family.FIRST_COMPLEX, Family.FIRST_INTEGER_COMPLEX)

    @property
    def is_opaque(self) -> Bool:
        """It has no bits that MLIR knows of, so a dense constant holds strings in their place."""
        return self.family >= Family.OPAQUE

    @property
    def has_sign(self) -> Bool:
        return self.has_family(Family.SIGNED) | self.has_family(Family.UNSIGNED)

    def restrict_to_arithmetic(self) -> None:
        """Whatever computes with elements of this type must call it first."""
        _NUMBERS.impose(self.is_number)
        BASIC_FLOATS.impose(self.has_arithmetic)

    def restrict_to_basic_numbers(self) -> None:
        """For a step that has no model of the other floats even where they are known."""
        _NUMBERS.impose(self.is_number)
        BASIC_FLOATS.impose(self.is_basic_number)

    @property
    def format(self) -> Format | Encoding:
        """Of a float type that is known."""
        return FLOAT_FORMATS[self.float_format.concrete()]

    @property
    def float_format(self) -> Int:
        """An index into `FLOAT_FORMATS`."""
        return self.family - Family.FIRST_FLOAT

    @property
    def part(self) -> Element:
        """Of a complex type. One that is left open must have floats."""
        if not self.family.is_constant:
            return Element(self.family - _TO_COMPLEX, _format_width(self.family - Family.FIRST_COMPLEX))
        return Element(integer(_PARTS[self.family.concrete() - Family.FIRST_COMPLEX]), self.width // 2)

    def parts_of(self, bits: Word) -> tuple[Word, Word]:
        """The real part of a known complex number, which has the low bits, and the imaginary one."""
        return halves(bits, self.part.width.concrete())

    def holds_alike(self, a: Word, b: Word) -> Bool:
        """Whether two elements are equal. All NaNs are, but of a type that is left open only the basic floats' are."""
        if (family := self.family.simplified()).is_constant and (known := Element(family, self.width)).is_complex_float:
            part = Element.float_named(known.part.format.name)
            return all_of(map(part.holds_alike, *(halves(bits, part.width.concrete()) for bits in (a, b))))
        if not (is_float := self.has_float_arithmetic).is_possible:
            return a.equals(b)
        if self.family.is_constant and isinstance(self.format, Encoding) and self.format.stores_leading_bit:
            # It has two spellings of some numbers.
            a, b = (Float(self.float_format, bits).canonical.bits for bits in (a, b))
        return a.equals(b) | (is_float & Float(self.float_format, a).is_nan & Float(self.float_format, b).is_nan)

    def oddities_of(self, bits: Word) -> dict[Need, Bool]:
        """Those of one element of this type."""
        odd = {Need.HUGE: self.has_family(Family.INDEX) & is_huge(bits.signed)}
        if self.family.is_constant and self.is_complex_float:
            real, imaginary = map(self.part.oddities_of, self.parts_of(bits))
            return {need: real[need] | imaginary[need] for need in real}
        if (is_float := self.has_float_arithmetic).is_possible:
            number = Float(self.float_format, bits)
            odd[Need.SIGNED_ZERO] = is_float & number.is_zero & number.is_negative
            odd[Need.NON_FINITE] = is_float & (number.is_nan | number.is_infinite)
        return odd

    def equals(self, other: Element) -> Bool:
        return (self.family == other.family) & (self.width == other.width)

    def merge(self, condition: Bool, other: Element) -> Element:
        family, width = ite(condition, self.family, other.family), ite(condition, self.width, other.width)
        return Element(family, width, text=self.text if self.text == other.text else "")

    def __str__(self) -> str:
        if self.is_float:
            return self.format.name
        if self.is_complex:
            return f"complex<{self.part}>"
        if self.is_opaque:
            # Any types of these sorts would do. These are ones that every release can read.
            stand_ins = {
                Family.OPAQUE: f"!llvm.ptr<{self.width}>",
                Family.QUANTIZED: f"!quant.uniform<i8:f32, {self.width}.0>",
                Family.VECTOR: f"vector<2xi{self.width}>",
            }
            return self.text or stand_ins[Family(self.family.concrete())]
        prefix = _PREFIXES.get(Family(self.family.concrete()))
        return f"{prefix}{self.width}" if prefix else "index"

"""A complex constant is an `ArrayAttr` of its two parts."""

from __future__ import annotations

from verify.ir.attributes import Attribute
from verify.ir.elements import BASIC_FLOATS, Element, Family
from verify.ir.types import Type
from verify.smt.terms.pairs import paired
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.values import given, integer
from verify.smt.terms.words import Word


def known_complex(element: Element) -> Element:
    """Of a complex float. A rule is followed for each basic format apart."""
    if element.family.is_constant:
        return element
    BASIC_FLOATS.impose(element.family < Family.FIRST_COMPLEX + len(FORMATS))
    *others, last = (Element.complex_of(Element.float_named(form.name)) for form in FORMATS)
    found = next((each for each in others if element.family == each.family), last)
    given(element.equals(found))
    return found


def parts_of(constant: Attribute) -> list[Attribute]:
    """The real part, and then the imaginary one."""
    element, bits = constant.type.element, constant.first
    if element.is_complex_float:
        element = known_complex(element)
        return [Attribute.uniform(Type(element.part), half) for half in element.parts_of(bits)]
    part = Element(integer(element.family.concrete()), element.width).part
    high = bits.shifted_right(Word.of(64, part.width), signed=True)
    return [Attribute.uniform(Type(part), Word(part.width, half.raw)) for half in (bits, high)]


def from_parts(real: Attribute, imaginary: Attribute) -> Attribute | None:
    """None unless they are two floats or two integers of one type."""
    if not (real.is_number & imaginary.is_number & (real.type == imaginary.type) & ~real.type.is_index):
        return None
    part = real.type.element
    if part.is_float:
        element = known_complex(Element.complex_of(part))
        bits = paired(*(Word(element.part.width, each.first.raw) for each in (real, imaginary)))
        return Attribute.uniform(Type(element), bits)
    element = Element.complex_of(Element(integer(part.family.concrete()), part.width))
    high = Word(element.width, imaginary.first.raw).shifted_left(Word.of(64, part.width))
    return Attribute.uniform(Type(element), high.like(high.raw + real.first.unsigned))

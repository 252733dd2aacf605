"""Reads the attributes of the pools, and those that the real library prints."""

import re
from fractions import Fraction
from functools import cache

from cpp_api import pools
from verify.asm.constants import read_complex, read_constant
from verify.asm.types import read_type
from verify.ir.attributes import Attribute, Form, not_constant, poison_attr
from verify.ir.types import I1
from verify.smt.terms.float_encodings import FLOAT_FORMATS
from verify.smt.terms.values import integer
from verify.smt.terms.words import Word


def _strings(text):
    """A rule's inputs may hold them, though a file's may not."""
    contents, type_ = text.split(" : ")
    words = [Word.of(64, int(number)) for number in re.findall(r'"v(\d+)"', contents)]
    if len(words) == 1:
        return Attribute.uniform(read_type(type_), words[0])
    return Attribute.listed(read_type(type_), lambda offset: words[offset.concrete()])


def _as_bits(text):
    """A float wider than a double is printed exactly, but a file may not hold it in decimal."""
    form = next((form for form in FLOAT_FORMATS if form.width > 64 and form.name in text), None)
    if form is None:
        return text
    return re.sub(r"-?\d\.\d+[eE][+-]\d+", lambda at: hex(form.round(Fraction(at[0]), at[0].startswith("-"))), text)


@cache
def attribute(text):
    text = _as_bits(text)
    if text == "#ub.poison":
        return poison_attr(I1)
    if text == pools.FOREIGN:
        return Attribute(I1, integer(Form.FOREIGN), not_constant(I1).lane)
    if pools.OPAQUE in text:
        return _strings(text)
    if text.startswith("["):
        return read_complex(text, read_type(f"complex<{text[:-1].rpartition(' : ')[2]}>"))
    # MLIR numbers the name of a resource that it meets again.
    return read_constant(re.sub(r"_\d+>", ">", text), pools.RESOURCES)

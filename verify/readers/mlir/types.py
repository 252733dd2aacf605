"""Reads types."""

from __future__ import annotations

import re
from functools import cache
from hashlib import sha1

from verify.ir.errors import Unsupported
from verify.ir.int64 import DYNAMIC
from verify.ir.small_vector import SmallVector
from verify.ir.types import INDEX, Container, Element, Family, Type
from verify.smt.softfloat import FORMATS
from verify.smt.terms import EXPANSION_LIMIT
from verify.smt.values import Bool, Int, any_of, integer

MAX_WIDTH = 4096
MAX_RANK = EXPANSION_LIMIT

_INTEGER = re.compile(r"([su]?)i(\d+)")
_SHAPED = re.compile(r"(tensor|vector)<((?:(?:\d+|\?|\*|\[\d+\])x)*)(\w+)(?:, (.*))?>")
_TOSA_SHAPE = re.compile(r"!tosa\.shape<(\d+)>")
_FAMILIES = {"": Family.SIGNLESS, "s": Family.SIGNED, "u": Family.UNSIGNED}
_FLOATS = {
    form.name: Element(integer(Family.FIRST_FLOAT + number), integer(form.width)) for number, form in enumerate(FORMATS)
}


def _element(text: str) -> Element:
    if (found := _INTEGER.fullmatch(text)) and int(found[2]) <= MAX_WIDTH:
        return Element(integer(_FAMILIES[found[1]]), integer(int(found[2])))
    if text != "index" and text not in _FLOATS:
        raise Unsupported(f"the type {text}")
    return _FLOATS.get(text, INDEX.element)


@cache
def read_type(text: str) -> Type:
    if found := _TOSA_SHAPE.fullmatch(text):
        return read_type(f"tensor<{found[1]}xindex>")
    found = _SHAPED.fullmatch(text)
    if found is None:
        return Type(_element(text))
    kind, sizes, element, encoding = found[1], found[2].split("x")[:-1], _element(found[3]), found[4]
    if sizes == ["*"]:
        return Type(element, integer(Container.UNRANKED_TENSOR))
    # Any other encoding is a tag, but this one says which elements exist.
    if len(sizes) > MAX_RANK or "sparse_tensor" in (encoding or ""):
        raise Unsupported(f"the type {text}")

    def scalable(axis: Int) -> Bool:
        return any_of(axis == number for number, size in enumerate(sizes) if size.startswith("["))

    return Type(
        element,
        integer(Container.VECTOR if kind == "vector" else Container.RANKED_TENSOR),
        SmallVector(DYNAMIC if size == "?" else int(size.strip("[]")) for size in sizes),
        scalable,
        integer(int(sha1(encoding.encode()).hexdigest(), 16) if encoding else 0),
    )

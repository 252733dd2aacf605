"""Reads types."""

from __future__ import annotations

import re
from functools import cache
from hashlib import sha1

from verify.asm.maps import read_map
from verify.asm.syntax import items
from verify.base.errors import Unsupported
from verify.base.int64 import DYNAMIC, Int64
from verify.base.small_vector import SmallVector
from verify.ir.elements import Element, Family
from verify.ir.layouts import Layout
from verify.ir.types import INDEX, Container, Type
from verify.smt.terms.dag import EXPANSION_LIMIT
from verify.smt.terms.float_encodings import FLOAT_FORMATS
from verify.smt.terms.values import Bool, Int, any_of, integer

MAX_WIDTH = 4096
MAX_RANK = EXPANSION_LIMIT

_INTEGER = re.compile(r"([su]?)i(\d+)")
_SHAPED = re.compile(r"(tensor|vector|memref)<((?:(?:\d+|\?|\*|\[\d+\])x)*)(.*)>")
_STRIDED = re.compile(r"strided<\[(.*)\](?:, offset: (.*))?>")
_COMPLEX = re.compile(r"complex<(.*)>")
_TOSA_SHAPE = re.compile(r"!tosa\.shape<(\d+)>")
_FAMILIES = {"": Family.SIGNLESS, "s": Family.SIGNED, "u": Family.UNSIGNED}
_RANKED = {"tensor": Container.RANKED_TENSOR, "vector": Container.VECTOR, "memref": Container.RANKED_MEMREF}
_UNRANKED = {"tensor": Container.UNRANKED_TENSOR, "memref": Container.UNRANKED_MEMREF}
_OPAQUE_WIDTH = 64


def _number_for(text: str) -> int:
    return int(sha1(text.encode()).hexdigest(), 16)


def _element(text: str) -> Element:
    if found := _INTEGER.fullmatch(text):
        if int(found[2]) > MAX_WIDTH:
            raise Unsupported(f"the type {text}")
        return Element(integer(_FAMILIES[found[1]]), integer(int(found[2])))
    if text == "index":
        return INDEX.element
    if any(form.name == text for form in FLOAT_FORMATS):
        return Element.float_named(text)
    if (found := _COMPLEX.fullmatch(text)) and (part := _element(found[1])).is_number:
        return Element.complex_of(part)
    # What a tensor holds is another type than the same vector outside it, so no op can take one for the other.
    if _SHAPED.fullmatch(text):
        raise Unsupported(f"elements of the type {text}")
    return opaque_type(text).element


def opaque_type(text: str) -> Type:
    """One of which nothing is known but its name."""
    return Type(Element(integer(Family.FIRST_NAMED + _number_for(text)), integer(_OPAQUE_WIDTH), text=text))


def _layout(text: str, rank: int) -> Layout | None:
    """None if `text` is a memory space. Only its name tells a dialect's layout from one."""
    if found := _STRIDED.fullmatch(text):
        offset, *strides = (DYNAMIC if each == "?" else int(each) for each in (found[2] or "0", *items(found[1])))
        return Layout(Int64(offset), SmallVector[Int64](strides))
    if text.startswith("affine_map<"):
        return Layout.of_map(read_map(text), text)
    return Layout.without_strides(rank, text) if "layout" in text else None


def read_type(text: str) -> Type:
    # The width of tf32 depends on the release.
    return _read_type.__wrapped__(text) if "tf32" in text else _read_type(text)


@cache
def _read_type(text: str) -> Type:
    if found := _TOSA_SHAPE.fullmatch(text):
        return read_type(f"tensor<{found[1]}xindex>")
    found = _SHAPED.fullmatch(text)
    if found is None:
        return Type(_element(text))
    kind, sizes, (element_text, *attributes) = found[1], found[2].split("x")[:-1], items(found[3])
    layout = _layout(attributes[0], len(sizes)) if kind == "memref" and attributes else None
    element, tags = _element(element_text), ", ".join(attributes[layout is not None :])
    encoding = integer(int(tags) if kind == "memref" and tags.isdigit() else _number_for(tags) if tags else 0)
    if sizes == ["*"]:
        return Type(element, integer(_UNRANKED[kind]), encoding=encoding)
    # Any other encoding is a tag, but this one says which elements exist.
    if len(sizes) > MAX_RANK or "sparse_tensor" in tags:
        raise Unsupported(f"the type {text}")

    def scalable(axis: Int) -> Bool:
        return any_of(axis == number for number, size in enumerate(sizes) if size.startswith("["))

    dims = SmallVector[Int64](DYNAMIC if size == "?" else int(size.strip("[]")) for size in sizes)
    return Type(element, integer(_RANKED[kind]), dims, scalable, encoding, layout=layout)

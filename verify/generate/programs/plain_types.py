"""Types as plain data. A hunt makes thousands a second, and needs none of them to be symbolic."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from math import prod

from attrs import evolve, frozen

from verify.smt.terms.float_encodings import FLOAT_FORMATS

Size = int | None
"""None is `?`."""

SCALAR, VECTOR, TENSOR, MEMREF = "scalar", "vector", "tensor", "memref"

_NUMBER = "|".join([r"[su]?i[1-9]\d{0,3}|index", *(form.name for form in FLOAT_FORMATS)])
_TYPE = re.compile(rf"(?:(vector|tensor|memref)<((?:(?:\d+|\?|\[\d+\])x)*))?({_NUMBER})(?(1)>)")


def width_of(element: str) -> int:
    """In bits. An index has 64."""
    digits = re.search(r"\d+", element)
    return int(digits[0]) * (1 + element.startswith("complex")) if digits else 64


def family_of(element: str) -> str:
    """As a `TypeSet` names it: `i`, `si`, `ui`, `index`, `float` or `complex`."""
    if element == "index" or element.startswith("complex"):
        return element.partition("<")[0]
    return "float" if "f" in element else element.rstrip("0123456789")


def is_of(element: str, sorts: Collection[str]) -> bool:
    """A sort is an element type, a family, or `any`."""
    return "any" in sorts or element in sorts or family_of(element) in sorts


def size_text(size: Size) -> str:
    return "?" if size is None else str(size)


@frozen
class PlainType:
    """A scalar, or a ranked vector, tensor or memref."""

    element: str
    container: str = SCALAR
    shape: tuple[Size, ...] = ()
    scalable: frozenset[int] = frozenset()
    """Those axes of a vector."""
    strides: tuple[Size, ...] | None = None
    """Of a memref. None is the identity layout."""
    offset: Size = 0

    @classmethod
    def parse(cls, text: str) -> PlainType | None:
        """None for any other type, and for one with a layout or an encoding."""
        if not (found := _TYPE.fullmatch(text)):
            return None
        sizes = (found[2] or "").split("x")[:-1]
        shape = tuple(None if size == "?" else int(size.strip("[]")) for size in sizes)
        return cls(found[3], found[1] or SCALAR, shape, frozenset(n for n, size in enumerate(sizes) if "[" in size))

    def __str__(self) -> str:
        if self.container == SCALAR:
            return self.element
        sizes = (f"[{size}]" if axis in self.scalable else size_text(size) for axis, size in enumerate(self.shape))
        layout = ""
        if self.strides is not None:
            layout = f", strided<[{', '.join(map(size_text, self.strides))}], offset: {size_text(self.offset)}>"
        return f"{self.container}<{'x'.join([*sizes, self.element])}{layout}>"

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def is_static(self) -> bool:
        return None not in self.shape

    @property
    def sizes(self) -> tuple[int, ...]:
        """Of a static type."""
        assert self.is_static
        return tuple(size for size in self.shape if size is not None)

    @property
    def count(self) -> int:
        return prod(self.sizes)

    @property
    def family(self) -> str:
        return family_of(self.element)

    @property
    def scalar(self) -> PlainType:
        return PlainType(self.element)

    def of(self, element: str) -> PlainType:
        return evolve(self, element=element)

    def shaped(self, shape: Sequence[Size], container: str | None = None) -> PlainType:
        """With the same elements, no layout and no scalable axis."""
        return PlainType(self.element, container or self.container, tuple(shape))


INDEX, I1 = PlainType("index"), PlainType("i1")

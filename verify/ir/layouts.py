"""Where the elements of a memref lie, as far as its type says."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from verify.base.context import ir_context
from verify.base.int64 import DYNAMIC, INT64_MAX, Int64, is_dynamic
from verify.base.releases import release_in
from verify.base.small_vector import SmallVector, count
from verify.ir.affine import AffineExpr, AffineMap
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import Bool, Int, integer, ite, unknown_bool, unknown_int


def static_sum(a: Int64, b: Int64) -> Int64:
    """Of two numbers that may be dynamic."""
    return Int64(ite(is_dynamic(a) | is_dynamic(b), integer(DYNAMIC), a.value + b.value))


def static_product(a: Int64, b: Int64) -> Int64:
    """Of two numbers that may be dynamic. Zero times anything is static."""
    is_open = (is_dynamic(a) | is_dynamic(b)) & (a != 0) & (b != 0)
    return Int64(ite(is_open, integer(DYNAMIC), a.value * b.value))


@frozen(eq=False)
class Layout:
    """`strided<[strides], offset: offset>`, or an attribute that comes to that. Any of its numbers may be dynamic."""

    offset: Int64
    strides: SmallVector[Int64]
    text: str = ""
    """The attribute, unless it is a `strided`. MLIR takes two spellings of one layout for two types."""
    is_strided: bool = True
    """Otherwise its numbers are all dynamic, and say nothing."""

    @staticmethod
    def identity(dims: Sequence[Int64]) -> Layout:
        """What MLIR knows of it. The strides outside an axis without elements count as dynamic."""
        strides = [Int64(1)]
        for dim in reversed(dims[1:]):
            strides.insert(0, static_product(strides[0], ite(dim == 0, Int64(DYNAMIC), dim)))
        return Layout(Int64(0), SmallVector(strides[: len(dims)]))

    @staticmethod
    def without_strides(rank: int, text: str) -> Layout:
        return Layout(Int64(DYNAMIC), SmallVector([DYNAMIC] * rank), text, is_strided=False)

    @staticmethod
    def of_map(map_: AffineMap, text: str) -> Layout:
        rank = int(map_.num_dims)
        terms = _linear_terms(map_.results[0], rank) if len(map_.results) == 1 else None
        return Layout(terms[-1], SmallVector(terms[:-1]), text) if terms else Layout.without_strides(rank, text)

    @staticmethod
    def unknown(name: str, rank: Int, *args: Int) -> Layout:
        """Any `strided`, as a function of `args`."""

        def number(kind: str, *axis: Int) -> Int64:
            key, where = Key(f"static_{kind}", name), (*args, *axis)
            static = unknown_int(key, *where, role=Role.NUMBER, low=-INT64_MAX, high=INT64_MAX)
            # Release 19 has no stride of 0.
            static = ite(release_in(19) & (static == 0) & bool(axis), integer(1), static)
            return Int64(ite(unknown_bool(Key(f"dynamic_{kind}", name), *where), integer(DYNAMIC), static))

        return Layout(number("offset"), SmallVector.generated(rank, lambda axis: number("stride", axis), is_shape=True))

    @property
    def numbers(self) -> list[Int64]:
        """The offset and then the strides, which is the order of their symbols."""
        return [self.offset, *self.strides]

    @property
    def dynamic_count(self) -> Int:
        return count(map(is_dynamic, self.numbers))

    @property
    def is_identity_map(self) -> Bool:
        """`isIdentity`. It looks at the layout as an affine map, and that of `strided<[1]>` is `(d0) -> (d0)`."""
        return (self.offset == 0) & (self.strides == [Int64(1)])

    def has_numbers_of(self, other: Layout) -> Bool:
        return (self.offset == other.offset) & (self.strides == other.strides)

    def __str__(self) -> str:
        offset, *strides = ("?" if is_dynamic(each) else str(each) for each in self.numbers)
        return self.text or f"strided<[{', '.join(strides)}]{f', offset: {offset}' * (offset != '0')}>"


@frozen(eq=False)
class OpenLayout:
    """That of a type which need not be a memref. Most code never asks for it, and then it costs one unknown."""

    number: Int
    """0 is the identity, and other numbers are different attributes."""

    @staticmethod
    def unknown(name: str) -> OpenLayout:
        return OpenLayout(unknown_int(Key("layout", name), role=Role.CHOICE, low=0))

    @property
    def is_identity(self) -> Bool:
        return self.number == 0

    def as_strided(self, rank: Int) -> Layout:
        _note_layouts()
        return Layout.unknown("", rank, self.number)

    def settled(self, rank: Int) -> Layout | None:
        """Forks."""
        return None if self.is_identity else self.as_strided(rank)


HeldLayout = Layout | OpenLayout | None
"""None is the identity."""


def _note_layouts() -> None:
    ir_context().note_bound("layouts", "the identity, or `strided`")


def unknown_layout(name: str, rank: Int) -> Layout | None:
    """Of a ranked memref. Forks on whether it is the identity."""
    _note_layouts()
    return None if OpenLayout.unknown(name).is_identity else Layout.unknown(name, rank)


def are_same_layouts(a: HeldLayout, b: HeldLayout) -> Bool | bool:
    """As attributes, of two memrefs of one rank."""
    if a is b:
        return True
    if isinstance(a, OpenLayout):
        if isinstance(b, Layout):
            return not b.text and ~a.is_identity & a.as_strided(b.strides.length).has_numbers_of(b)
        return a.is_identity if b is None else a.number == b.number
    if isinstance(b, OpenLayout):
        return are_same_layouts(b, a)
    return a is not None and b is not None and a.text == b.text and a.has_numbers_of(b)


def merged_layout(condition: Bool, a: HeldLayout, b: HeldLayout) -> HeldLayout:
    """Forks if just one of them is known to be `strided`, or one is an affine map."""
    if a is b:
        return a
    if not isinstance(a, Layout) and not isinstance(b, Layout):
        return OpenLayout(ite(condition, a.number if a else integer(0), b.number if b else integer(0)))
    if not isinstance(a, Layout) or not isinstance(b, Layout) or a.text or b.text:
        return a if condition else b
    return Layout(ite(condition, a.offset, b.offset), ite(condition, a.strides, b.strides))


def _linear_terms(expression: AffineExpr, rank: int) -> list[Int64] | None:
    """The factor of each dimension, and then the rest. None if it divides."""
    if not expression.operator:
        place = expression.dim.concrete() if expression.is_dim else rank
        own = 1 if expression.is_dim else expression.number.concrete() if expression.is_constant else DYNAMIC
        return [Int64(own if number == place else 0) for number in range(rank + 1)]
    a, b = (_linear_terms(part, rank) for part in expression.operands)
    if a is None or b is None or expression.operator not in ("+", "*"):
        return None
    if expression.operator == "+":
        return list(map(static_sum, a, b))
    factor, scaled = (b, a) if any(each != 0 for each in a[:-1]) else (a, b)
    return [static_product(each, factor[-1]) for each in scaled]

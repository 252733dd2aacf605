"""Where the elements of a memref lie, as far as its type says."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from attrs import frozen

from verify.base.context import ir_context
from verify.base.int64 import DYNAMIC, INT64_MAX, Int64, is_dynamic
from verify.base.releases import release_in
from verify.base.small_vector import SmallVector, count
from verify.ir.affine import AffineExpr, AffineMap
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, integer, ite, unknown_bool, unknown_int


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
    is_stated: Bool = TRUE
    """Otherwise the type has the identity after all, and the numbers say nothing. This spares a fork for each type."""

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
    def unknown(name: str, rank: Int, is_stated: Bool, *args: Int) -> Layout:
        """Any `strided`, as a function of `args`."""
        ir_context().note_bound("layouts", "the identity, or `strided`")

        def number(kind: str, *axis: Int) -> Int64:
            key, where = Key(f"static_{kind}", name), (*args, *axis)
            static = unknown_int(key, *where, role=Role.NUMBER, low=-INT64_MAX, high=INT64_MAX)
            # Release 19 has no stride of 0.
            static = ite(release_in(19) & (static == 0) & bool(axis), integer(1), static)
            return Int64(ite(unknown_bool(Key(f"dynamic_{kind}", name), *where), integer(DYNAMIC), static))

        strides = SmallVector.generated(rank, lambda axis: number("stride", axis), is_shape=True)
        return Layout(number("offset"), strides, is_stated=is_stated)

    def or_identity(self, dims: Sequence[Int64]) -> Layout:
        """With the numbers that count."""
        if self.is_stated.term is TRUE.term:
            return self
        implied, stated = Layout.identity(dims), (self.strides.at(axis) for axis in range(len(dims)))
        strides = map(partial(ite, self.is_stated), stated, implied.strides)
        return Layout(ite(self.is_stated, self.offset, implied.offset), SmallVector(strides))

    @property
    def numbers(self) -> list[Int64]:
        """The offset and then the strides, which is the order of their symbols."""
        return [self.offset, *self.strides]

    @property
    def dynamic_count(self) -> Int:
        return count(self.is_stated & is_dynamic(number) for number in self.numbers)

    @property
    def is_identity_map(self) -> Bool:
        """`isIdentity`. It looks at the layout as an affine map, and that of `strided<[1]>` is `(d0) -> (d0)`."""
        return self.is_stated.implies((self.offset == 0) & (self.strides == [Int64(1)]))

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
        return OpenLayout(unknown_int(Key("layout", name), role=Role.ODDITY, low=0))

    @property
    def is_identity(self) -> Bool:
        return self.number == 0

    def of_rank(self, rank: Int) -> Layout:
        return Layout.unknown("", rank, ~self.is_identity, self.number)


HeldLayout = Layout | OpenLayout | None
"""None is the identity."""


def unknown_layout(name: str, rank: Int) -> Layout:
    """Of a ranked memref."""
    return Layout.unknown(name, rank, ~OpenLayout.unknown(name).is_identity)


def are_same_layouts(a: HeldLayout, b: HeldLayout) -> Bool:
    """As attributes, of two memrefs of one rank."""
    if a is b:
        return TRUE
    if isinstance(a, OpenLayout):
        if isinstance(b, Layout):
            return are_same_layouts(a.of_rank(b.strides.length), b)
        return a.is_identity if b is None else a.number == b.number
    if a is None or isinstance(b, OpenLayout):
        return are_same_layouts(b, a)
    if b is None:
        return ~a.is_stated
    return (a.is_stated == b.is_stated) & a.is_stated.implies(a.has_numbers_of(b) & (a.text == b.text))


def merged_layout(condition: Bool, a: HeldLayout, b: HeldLayout) -> HeldLayout:
    """Forks if just one of them is open and the other has strides, or one is an affine map."""
    if a is b:
        return a
    if not isinstance(a, Layout) and not isinstance(b, Layout):
        return OpenLayout(ite(condition, a.number if a else integer(0), b.number if b else integer(0)))
    if isinstance(a, OpenLayout) or isinstance(b, OpenLayout) or any(each.text for each in (a, b) if each):
        return a if condition else b
    a, b = (each or Layout(Int64(0), SmallVector(), is_stated=FALSE) for each in (a, b))
    offset, strides = ite(condition, a.offset, b.offset), ite(condition, a.strides, b.strides)
    return Layout(offset, strides, is_stated=ite(condition, a.is_stated, b.is_stated))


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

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
    def unknown(name: str, rank: Int) -> Layout | None:
        """Forks on whether it is the identity, which is None."""
        ir_context().note_bound("layouts", "the identity, or `strided`")
        if ~unknown_bool(Key("is_strided", name)):
            return None

        def number(kind: str, *axis: Int) -> Int64:
            static = unknown_int(Key(f"static_{kind}", name), *axis, role=Role.NUMBER, low=-INT64_MAX, high=INT64_MAX)
            # Release 19 has no stride of 0.
            static = ite(release_in(19) & (static == 0) & bool(axis), integer(1), static)
            return Int64(ite(unknown_bool(Key(f"dynamic_{kind}", name), *axis), integer(DYNAMIC), static))

        return Layout(number("offset"), SmallVector.generated(rank, lambda axis: number("stride", axis), is_shape=True))

    @property
    def numbers(self) -> list[Int64]:
        """The offset and then the strides, which is the order of their symbols."""
        return [self.offset, *self.strides]

    @property
    def dynamic_count(self) -> Int:
        return count(map(is_dynamic, self.numbers))

    def has_numbers_of(self, other: Layout) -> Bool:
        return (self.offset == other.offset) & (self.strides == other.strides)

    def __str__(self) -> str:
        offset, *strides = ("?" if is_dynamic(each) else str(each) for each in self.numbers)
        return self.text or f"strided<[{', '.join(strides)}]{f', offset: {offset}' * (offset != '0')}>"


def are_same_layouts(a: Layout | None, b: Layout | None) -> Bool | bool:
    """As attributes. None is the identity."""
    if a is None or b is None or a is b:
        return a is b
    return a.text == b.text and a.has_numbers_of(b)


def merged_layout(condition: Bool, a: Layout | None, b: Layout | None) -> Layout | None:
    """Forks, unless both are `strided` or both are the identity."""
    if a is b:
        return a
    if a is None or b is None or a.text or b.text:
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

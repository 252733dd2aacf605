"""Constants."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from functools import partial

from attrs import frozen

from verify.base.faults import require
from verify.base.int64 import Int64
from verify.base.needs import Need
from verify.base.oddities import assumed_away, note_oddities
from verify.base.releases import MAIN, release_in
from verify.base.unknowns import Unknown, key_of
from verify.ir.constant_ops import has_builtin_constants, is_for_arith, is_for_emitc, is_for_llvm
from verify.ir.types import I1, Type
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.symbols import Domain, Key, Role
from verify.smt.terms.values import (
    Bool,
    BoolLike,
    Int,
    exists,
    given,
    integer,
    is_concrete,
    ite,
    product,
    unknown_int,
)
from verify.smt.terms.words import Word


class Form(IntEnum):
    """How a constant is stored."""

    NONE = 0
    """The value is not a constant. The API hands this out as `None`."""
    UNIFORM = 1
    """A scalar, or dense elements that are all equal."""
    DENSE = 2
    POISON = 3
    RESOURCE = 4
    SPARSE = 5
    FOREIGN = 6
    """An attribute of some other dialect, such as `#llvm.undef`. It has a value, which no builtin class can read."""


def static_count(type_: Type) -> Int:
    return product(Domain.AXIS, type_.dims.length, lambda axis: type_.dims.at(axis).value.max(0))


def _can_be_splat(type_: Type) -> Bool:
    """Up to release 22, MLIR finds a splat by comparing bytes, and elements of i0 have none."""
    return (type_.element.width > 0) | release_in(MAIN)


def has_as_many_elements(a: Type, b: Type) -> Bool:
    """False only of two static shapes with different numbers of elements, however large."""
    return (a.has_static_shape & b.has_static_shape).implies(static_count(a) == static_count(b))


@frozen(eq=False)
class Attribute(Symbolic):
    """A constant of some type, as a function from position to element."""

    type: Type
    form: Int
    lane: Callable[[Int], Word]
    """The element at a row-major offset."""
    storage: Int = integer(0)
    """Resources, sparse and foreign attributes with the same elements may still differ, and then differ in this."""

    @staticmethod
    def uniform(type_: Type, bits: Word) -> Attribute:
        return Attribute(type_, integer(Form.UNIFORM), lambda _: bits)

    @staticmethod
    def listed(type_: Type, lane: Callable[[Int], Word]) -> Attribute:
        """MLIR stores equal elements as a splat."""
        count, first = static_count(type_), lane(integer(0))
        varied = (count == 0) | exists(Domain.LANE, count, lambda offset: ~lane(offset).equals(first))
        return Attribute(type_, ite(varied, integer(Form.DENSE), integer(Form.UNIFORM)), lane)

    @staticmethod
    def unknown(name: str, type_: Type) -> Attribute:
        """Whatever a value of `type_` may be known to be, including nothing."""
        form = unknown_int(Key(Unknown.FORM, name), role=Role.CHOICE, low=0, high=len(Form) - 1)

        def stored(offset: Int) -> Word:
            return stored_bits(name, type_, offset)

        def lane(offset: Int) -> Word:
            # A constant cannot list the elements of a scalable vector, so they are all alike.
            repeats = attribute.has_form(Form.UNIFORM) | (attribute.is_foreign & type_.has_scalable_axis)
            return ite(repeats, stored(integer(0)), stored(offset))

        storage = ite(form >= Form.RESOURCE, unknown_int(Key("storage", name), role=Role.ODDITY, low=0), integer(0))
        attribute = Attribute(type_, form, lane, storage)
        listed = attribute.has_form(Form.DENSE) | attribute.is_resource | attribute.is_sparse
        has_elements = ~type_.is_one_element & type_.has_static_shape
        given(
            attribute.has_form(Form.UNIFORM).implies(has_builtin_constants(type_) | has_elements)
            & listed.implies(has_elements & ~type_.has_scalable_axis)
            & (attribute.has_form(Form.UNIFORM) & ~_can_be_splat(type_)).implies(~type_.has_scalable_axis)
            & attribute.is_foreign.implies(type_.is_one_element | has_elements),
            "only a static shape or a scalar has constants",
        )
        attribute.must_be_printable()
        note_oddities(attribute.oddities)
        # MLIR stores equal elements as a splat.
        count = static_count(type_)
        varied = exists(Domain.LANE, count, lambda offset: ~stored(offset).equals(stored(integer(0))))
        given(attribute.has_form(Form.DENSE).implies((count == 0) | varied), "equal elements are stored as a splat")
        return attribute

    def oddities(self) -> dict[Need, Bool]:
        return {
            Need.POISON: self.is_poison,
            Need.SPARSE: self.is_sparse,
            Need.RESOURCE: self.is_resource,
            Need.FOREIGN_CONSTANT: self.is_foreign,
        }

    @property
    def is_beyond_arith(self) -> Bool:
        """Whether it is a constant that only some other dialect's op can give."""
        return self.is_foreign | (~self.has_form(Form.NONE) & ~self.is_poison & ~is_for_arith(self.type))

    def must_be_printable(self, is_of_another_dialect: BoolLike = False) -> None:
        """A proof covers the constants of any dialect. A counterexample must make do with the ops of upstream."""
        if is_concrete() and self.is_beyond_arith | is_of_another_dialect:
            given(is_for_emitc(self.type) | is_for_llvm(self.type))

    def has_form(self, form: Form) -> Bool:
        return (self.form.simplified() == form).simplified()

    @property
    def is_poison(self) -> Bool:
        return self.has_form(Form.POISON)

    @property
    def holds_one_element(self) -> Bool:
        """A scalar or a splat."""
        return self.has_form(Form.UNIFORM) & (self.type.is_one_element | _can_be_splat(self.type))

    @property
    def is_splat(self) -> Bool:
        return self.holds_one_element & ~self.type.is_one_element

    @property
    def is_dense(self) -> Bool:
        """`isa<DenseElementsAttr>`, which a splat is too."""
        return (self.has_form(Form.UNIFORM) & ~self.type.is_one_element) | self.has_form(Form.DENSE)

    @property
    def is_resource(self) -> Bool:
        return self.has_form(Form.RESOURCE)

    @property
    def is_sparse(self) -> Bool:
        return self.has_form(Form.SPARSE)

    @property
    def is_foreign(self) -> Bool:
        return self.has_form(Form.FOREIGN)

    @property
    def has_elements(self) -> Bool:
        """`isa<ElementsAttr>`."""
        return self.is_dense | self.is_resource | self.is_sparse

    @property
    def holds_strings(self) -> Bool:
        """`isa<DenseStringElementsAttr>`: what a dense constant is whose elements are neither numbers nor complex."""
        return self.is_dense & self.type.element.is_opaque

    @property
    def holds_one_integer(self) -> Bool:
        """As a scalar or a splat."""
        return self.holds_one_element & self.type.element.is_integer_or_index

    @property
    def holds_one_float(self) -> Bool:
        """As a scalar or a splat."""
        return self.has_form(Form.UNIFORM) & self.type.element.is_float

    @property
    def is_number(self) -> Bool:
        """`isa<IntegerAttr, FloatAttr>`."""
        return self.has_form(Form.UNIFORM) & self.type.is_number

    @property
    def is_integer(self) -> Bool:
        """`isa<IntegerAttr>`."""
        return self.has_form(Form.UNIFORM) & self.type.element.is_integer_or_index & self.type.is_one_element

    @property
    def is_typed(self) -> Bool:
        """`isa<TypedAttr>`. A complex scalar is an array of its parts, which has no type."""
        return ~self.is_poison & ~self.is_foreign & ~self.type.is_complex

    @property
    def typed(self) -> Attribute:
        """`cast<TypedAttr>`."""
        require(self.is_typed, "cast<TypedAttr> needs an attribute with a type, unlike poison or a complex number")
        return self

    @property
    def first(self) -> Word:
        return self.lane(integer(0))

    def merge(self, condition: Bool, other: Attribute) -> Attribute:
        return Attribute(
            ite(condition, self.type, other.type),
            ite(condition, self.form, other.form),
            lambda offset: ite(condition, self.lane(offset), other.lane(offset)),
            ite(condition, self.storage, other.storage),
        )

    def __eq__(self, other: object) -> Bool:  # type: ignore[override]
        if not isinstance(other, Attribute):
            raise TypeError(f"an attribute is compared with {type(other).__name__}")
        differ = exists(Domain.LANE, static_count(self.type), lambda i: ~self.lane(i).equals(other.lane(i)))
        same_uniform = self.first.equals(other.first)
        same = (self.type == other.type) & ite(self.has_form(Form.UNIFORM), same_uniform, ~differ)
        return (self.form == other.form) & (self.storage == other.storage) & (self.is_poison | same)

    def __ne__(self, other: object) -> Bool:  # type: ignore[override]
        return ~(self == other)

    __hash__ = None  # type: ignore[assignment]


def stored_bits(name: str, type_: Type, offset: Int) -> Word:
    """An element of the input called `name`. A zero takes the place of one that is assumed away."""
    bits = Word.unknown(key_of(name), type_.element.width, offset, domain=Domain.LANE)
    return ite(assumed_away(partial(type_.element.oddities_of, bits)), bits.like(0), bits)


def not_constant(type_: Type) -> Attribute:
    return Attribute(type_, integer(Form.NONE), lambda _: Word(type_.element.width, integer(0)))


def poison_attr(type_: Type) -> Attribute:
    """`ub::PoisonAttr`."""
    return Attribute(type_, integer(Form.POISON), not_constant(type_).lane)


def as_int64(attribute: Attribute) -> Int64:
    """`getSExtValue` of an attribute known to be at most 64 bits wide."""
    return Int64(attribute.first.signed)


CONSTANT_CLASSES: dict[str, Callable[[Attribute], Bool]] = {
    "TypedAttr": lambda a: a.is_typed,
    "IntegerAttr": lambda a: a.is_integer,
    "BoolAttr": lambda a: a.is_integer & (a.type == I1),
    "FloatAttr": lambda a: a.is_number & a.type.is_float,
    "ElementsAttr": lambda a: a.has_elements,
    "DenseElementsAttr": lambda a: a.is_dense,
    "DenseIntOrFPElementsAttr": lambda a: a.is_dense & ~a.holds_strings,
    "DenseStringElementsAttr": lambda a: a.holds_strings,
    "DenseIntElementsAttr": lambda a: a.is_dense & a.type.element.is_integer_or_index,
    "DenseFPElementsAttr": lambda a: a.is_dense & a.type.element.is_float,
    "SplatElementsAttr": lambda a: a.is_splat,
    "DenseResourceElementsAttr": lambda a: a.is_resource,
    "SparseElementsAttr": lambda a: a.is_sparse,
    "PoisonAttr": lambda a: a.is_poison,
}
"""The C++ classes of constants, each with its `classof`."""

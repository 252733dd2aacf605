"""What ODS says of an op, in our own terms."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from itertools import islice
from typing import TypeVar

from attrs import frozen

from verify.base.errors import Location
from verify.ir.type_sets import TypeSet

T = TypeVar("T")

SEGMENT_SIZES = "operandSegmentSizes"
"""The attribute that says how many values each operand has, where several may vary."""


class Arity(StrEnum):
    """How many values an operand or a result stands for."""

    ONE = "one"
    OPTIONAL = "optional"
    VARIADIC = "variadic"


@frozen
class CppPredicate:
    """A constraint that has no form in our own terms. Only a user's schema has any, and its C++ is run."""

    summary: str
    text: str
    location: Location


@frozen
class EnumSchema:
    """An enum, and how its attribute is written."""

    name: str
    cases: tuple[tuple[str, str, int], ...]
    """Each as C++ names it, as MLIR's text does, and its number."""
    has_flags: bool = False
    width: int | None = None
    """Set if its attribute is an `IntegerAttr` of that width."""
    spelling: str = "{}"
    """Otherwise its attribute, with the case in the place of `{}`."""
    separator: str = ","

    def number(self, name: str) -> int | None:
        return next((number for symbol, keyword, number in self.cases if name in (symbol, keyword)), None)


class Sort(StrEnum):
    """What an attribute holds, which decides how a rule sees it."""

    UNIT = "unit"
    BOOL = "bool"
    INTEGER = "integer"
    """One of a fixed type of up to 64 bits."""
    CONSTANT = "constant"
    """Any other number, or some elements."""
    ENUM = "enum"
    ARRAY = "array"
    MAP = "affine map"
    TEXT = "text"
    """Anything else. It is passed on as it is written."""


@frozen
class AttributeType:
    """The values that an attribute may have."""

    sort: Sort
    storage: str
    """Its C++ class, without namespaces."""
    number_type: str = ""
    """That of an integer or a float, where it is fixed."""
    enum: EnumSchema | None = None
    item: AttributeType | None = None
    """Of an array."""


def dense_array_type(entry: str) -> AttributeType:
    """That of `array<entry: ...>`."""
    if entry == "i1":
        return AttributeType(Sort.ARRAY, "DenseBoolArrayAttr", item=AttributeType(Sort.BOOL, "BoolAttr"))
    item = AttributeType(Sort.INTEGER, "IntegerAttr", entry)
    return AttributeType(Sort.ARRAY, f"Dense{entry.upper()}ArrayAttr", item=item)


@frozen
class ValueSchema:
    """An operand or a result."""

    name: str
    types: TypeSet
    arity: Arity = Arity.ONE
    predicate: CppPredicate | None = None
    """What its constraint asks beyond `types`."""
    omits_types: bool = False
    """Its constraint also admits some types that have no model."""


@frozen
class AttributeSchema:
    """An attribute of an op."""

    name: str
    type: AttributeType
    is_optional: bool = False
    default: str | None = None
    """As MLIR's text has it."""
    predicate: CppPredicate | None = None
    computed_default: str | None = None
    """The C++ of one that is no literal. Its value is not known."""


class Tie(StrEnum):
    """How a `Relation` ties the types of its members."""

    EQUAL = "equal"
    SAME_ELEMENT = "same element"
    SAME_SHAPE = "same shape"
    SAME_RANK = "same rank"
    ELEMENT_OF = "element of"
    """The second is the element type of the first."""
    PART_OF = "part of"
    """The second is the type of each part of the first, which is complex. ODS calls that its element type too."""
    I1_LIKE = "i1 like"
    """The second has the shape of the first, and elements of `i1`."""


@frozen
class Relation:
    """A tie between the types of some operands, results or constants, by their names."""

    tie: Tie
    members: tuple[str, ...]


@frozen(slots=False)
class OpSchema:
    """The signature of an op in one release."""

    name: str
    cpp_class: str
    """With its dialect's namespace."""
    arguments: tuple[ValueSchema | AttributeSchema, ...]
    results: tuple[ValueSchema, ...]
    regions: tuple[str, ...] = ()
    traits: frozenset[str] = frozenset()
    interfaces: frozenset[str] = frozenset()
    relations: tuple[Relation, ...] = ()
    predicates: tuple[CppPredicate, ...] = ()
    has_verifier: bool = False
    """Whether C++ checks more."""

    @cached_property
    def operands(self) -> Sequence[ValueSchema]:
        return [each for each in self.arguments if isinstance(each, ValueSchema)]

    @cached_property
    def attributes(self) -> Mapping[str, AttributeSchema]:
        return {each.name: each for each in self.arguments if isinstance(each, AttributeSchema)}

    @property
    def has_segment_sizes(self) -> bool:
        return "AttrSizedOperandSegments" in self.traits


def grouped(
    slots: Sequence[ValueSchema], items: Sequence[T], sizes: Sequence[int] | None = None
) -> list[list[T]] | None:
    """`items`, shared out among `slots`. Without `sizes`, those that vary get equally many. None if that fails."""
    if sizes is None:
        varying = sum(slot.arity is not Arity.ONE for slot in slots)
        share = max(len(items) - len(slots) + varying, 0) // max(varying, 1)
        sizes = [1 if slot.arity is Arity.ONE else share for slot in slots]
    if len(sizes) != len(slots) or sum(sizes) != len(items):
        return None
    for slot, size in zip(slots, sizes, strict=True):
        if size < (slot.arity is Arity.ONE) or (size > 1 and slot.arity is not Arity.VARIADIC):
            return None
    rest = iter(items)
    return [list(islice(rest, size)) for size in sizes]


def getter_name(part: str) -> str:
    """That of the C++ method which ODS generates for an operand, an attribute or a result."""
    return "get" + re.sub(r"(?:^|_)([a-z])", lambda letter: letter[1].upper(), part)

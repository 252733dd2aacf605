"""Turns an attribute as an op holds it into what C++ sees, and back."""

from __future__ import annotations

from typing import Any

from verify.asm.types import read_type
from verify.base.errors import Unsupported
from verify.base.int64 import Int64
from verify.base.small_vector import SmallVector
from verify.cpp.api import conversions, overloads
from verify.cpp.api.classes import COMPLEX_PARTS, attribute_class, builtin, narrowed, seen_as
from verify.cpp.api.conversions import as_shape
from verify.cpp.values.cpp_types import ATTRIBUTE, BOOL, Category, CppType, integer_type
from verify.cpp.values.enums import Case
from verify.cpp.values.integers import KINDS, Integer
from verify.cpp.values.merging import nullable, presence, settled
from verify.cpp.values.objects import Braces, Opaque, Stored
from verify.cpp.values.vectors import Run, Vector
from verify.definition.attribute_values import coerced
from verify.ir.affine import AffineMap
from verify.ir.attributes import CONSTANT_CLASSES, Attribute
from verify.ir.flags import FLAG_CLASSES
from verify.ir.schema import AttributeType, Sort
from verify.ir.types import I1
from verify.model.attribute_builders import bool_attr
from verify.model.complex_constants import from_parts, parts_of
from verify.smt.terms.dag import EXPANSION_LIMIT
from verify.smt.terms.values import Bool
from verify.smt.terms.words import Word

UNTYPED_ARRAY = AttributeType(Sort.ARRAY, "ArrayAttr")
"""That of an `ArrayAttr` which C++ has made. It holds its attributes as C++ sees them."""


def as_attribute(type_: AttributeType, held: Any) -> Any:
    """None for a null one."""
    match type_.sort:
        case _ if held is None:
            return None
        case Sort.UNIT:
            return nullable(held, Opaque.UNIT_ATTRIBUTE)
        case Sort.BOOL:
            return seen_as("BoolAttr", bool_attr(I1, held))
        case Sort.INTEGER:
            own = read_type(type_.number_type)
            return seen_as("IntegerAttr", Attribute.uniform(own, Word.of(own.element.width, held.value)))
        case Sort.CONSTANT if type_.storage == "ArrayAttr":
            return Stored(COMPLEX_PARTS, held)
        case Sort.CONSTANT:
            return seen_as(type_.storage if type_.storage in CONSTANT_CLASSES else "Attribute", held)
        case Sort.ENUM:
            assert type_.enum is not None
            return Case(type_.enum, held, is_attribute=True)
    return Stored(type_, held)


def as_returned(type_: AttributeType, held: Any) -> Any:
    """What the getter of ODS gives for it."""
    match type_.sort:
        case Sort.UNIT | Sort.BOOL | Sort.MAP:
            return held
        case Sort.INTEGER if type_.number_type != "index":
            kind = KINDS[f"{'u' * (type_.number_type[0] != 's')}int{type_.number_type.lstrip('sui')}_t"]
            return Integer(held.value).to(kind)
        case Sort.INTEGER | Sort.CONSTANT if type_.storage in ("IntegerAttr", "FloatAttr"):
            return overloads.call(".getValue", [as_attribute(type_, held)])
        case Sort.ENUM:
            return as_attribute(type_, held).plain
        case Sort.ARRAY if type_.storage != "ArrayAttr":
            return entries_of(Stored(type_, held))
        case Sort.TEXT if type_.storage == "StringAttr":
            return held
    return as_attribute(type_, held)


def entries_of(array: Stored) -> Vector:
    """Those of a dense array are numbers, and those of an `ArrayAttr` attributes."""
    item = array.type.item
    if array.type is UNTYPED_ARRAY:
        return Vector.of(array.held, ATTRIBUTE, is_view=True)
    if array.type is COMPLEX_PARTS:
        return Vector.of(parts_of(array.held), ATTRIBUTE, is_view=True)
    if item is None:
        raise Unsupported(f"the entries of a {array.type.storage} have no model")
    if array.type.storage == "ArrayAttr":
        return Vector.of((seen_as("Attribute", as_attribute(item, each)) for each in array.held), ATTRIBUTE, True)
    if item.sort is Sort.BOOL:
        return Vector.of(array.held, BOOL, is_view=True)
    kind = KINDS[f"int{item.number_type[1:]}_t"]
    if (length := array.held.length).term.high > EXPANSION_LIMIT and not length.is_constant and not array.held.is_shape:
        run = Run(length, lambda index: Integer(array.held.at(index).value, kind))
        return Vector(integer_type(kind), head=run, is_view=True)
    return Vector.of((Integer(each.value, kind) for each in array.held), integer_type(kind), is_view=True)


def as_constant(attribute: Any) -> Attribute | None:
    """The constant that an op would give for it, if any."""
    if not isinstance(attribute, Stored) or attribute.type.storage != "ArrayAttr":
        constant: Attribute | None = seen_as("Attribute", attribute) if isinstance(attribute, Attribute) else None
        return constant
    if attribute.type is COMPLEX_PARTS:
        return as_constant(attribute.held)
    parts = list(map(settled, entries_of(attribute).listed()))
    return from_parts(*parts) if len(parts) == 2 and all(isinstance(each, Attribute) for each in parts) else None


def _unwrapped(value: Any, target: CppType) -> Vector | None:
    """A dense array converts to an `ArrayRef`. An `ArrayAttr` does not, and is only a range."""
    if not isinstance(value, Stored) or value.type.sort is not Sort.ARRAY:
        return None
    is_range = value.type.storage != "ArrayAttr" or target.item.category is Category.AUTO
    return entries_of(value) if is_range and target.category is Category.VIEW else None


conversions.unwrappers.append(_unwrapped)


def _as_array(type_: AttributeType, given: Any) -> Any:
    assert type_.item is not None
    if not isinstance(given, Stored):
        is_of_numbers = type_.item.sort is Sort.INTEGER and isinstance(given, Vector | Braces | SmallVector)
        return as_shape(given) if is_of_numbers else None
    if given.type.storage != type_.storage:
        return None
    if given.type.item == type_.item:
        return given.held
    entries = [as_held(type_.item, each) for each in entries_of(given).listed()]
    return None if any(each is None for each in entries) else SmallVector(entries)


def as_held(type_: AttributeType, given: Any) -> Any:
    """`given` as an op holds it, or None if it is of another class. A builder also takes the bare value."""
    is_present, handle = presence(given)
    if handle is Opaque.UNIT_ATTRIBUTE:
        return is_present if type_.sort is Sort.UNIT else None
    match type_.sort, (given := settled(given)):
        case Sort.UNIT | Sort.BOOL, Bool():
            return given
        case Sort.BOOL, Attribute() if settled(narrowed(builtin("BoolAttr"), given)) is not None:
            return ~given.first.equals(0)
        case Sort.INTEGER, Integer():
            return given.int64
        case Sort.INTEGER, Attribute() if given.is_integer & (given.type == read_type(type_.number_type)):
            return Int64(given.first.unsigned if type_.number_type[0] == "u" else given.first.signed)
        case Sort.CONSTANT, Attribute() | Case():
            constant = given.constant if isinstance(given, Case) else given
            wanted = builtin(type_.storage if type_.storage in CONSTANT_CLASSES else "Attribute")
            return seen_as("Attribute", settled(narrowed(wanted, constant)))
        case Sort.CONSTANT, Stored() if type_.storage in ("ArrayAttr", "Attribute"):
            return as_constant(given)
        case Sort.ENUM, Case() if given.is_of(type_.enum):
            return coerced(type_, given.held)
        case Sort.ENUM, Integer() if type_.enum and type_.enum.name not in FLAG_CLASSES:
            return coerced(type_, given.int64)
        case Sort.ENUM, Attribute() if type_.enum and (case := settled(narrowed(attribute_class(type_.enum), given))):
            return coerced(type_, case.held)
        case Sort.ARRAY, _:
            return _as_array(type_, given)
        case Sort.MAP | Sort.TEXT, Stored() if given.type.sort is type_.sort:
            return given.held
        case (Sort.MAP, AffineMap()) | (Sort.TEXT, str()):
            return given
    return None

"""Turns an attribute as an op holds it into what C++ sees, and back."""

from __future__ import annotations

from typing import Any

from verify.asm.types import read_type
from verify.base.errors import Unsupported
from verify.base.int64 import Int64
from verify.base.small_vector import SmallVector
from verify.cpp import overloads
from verify.cpp.classes import narrowed
from verify.cpp.conversions import as_shape
from verify.cpp.enums import Case
from verify.cpp.integers import KINDS, Integer
from verify.cpp.objects import Opaque, Stored
from verify.definition.attribute_values import coerced
from verify.ir.affine import AffineMap
from verify.ir.attributes import CONSTANT_CLASSES, Attribute
from verify.ir.flags import FLAG_CLASSES
from verify.ir.schema import AttributeType, Sort
from verify.ir.types import I1
from verify.model.attribute_builders import bool_attr
from verify.smt.terms.values import TRUE, Bool
from verify.smt.terms.words import Word


def as_attribute(type_: AttributeType, held: Any) -> Any:
    """None for a null one."""
    match type_.sort:
        case _ if held is None:
            return None
        case Sort.UNIT:
            return Opaque.UNIT_ATTRIBUTE if held else None
        case Sort.BOOL:
            return narrowed("BoolAttr", bool_attr(I1, held))
        case Sort.INTEGER:
            own = read_type(type_.number_type)
            return Attribute.uniform(own, Word.of(own.element.width, held.value))
        case Sort.CONSTANT:
            return held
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
            return held
    return as_attribute(type_, held)


def entries_of(array: Stored) -> list[Any] | SmallVector[Any]:
    """Those of a dense array are numbers, and those of an `ArrayAttr` attributes."""
    if array.type.item is None:
        raise Unsupported(f"the entries of a {array.type.storage} have no model")
    if array.type.storage == "ArrayAttr":
        return [as_attribute(array.type.item, each) for each in array.held]
    return SmallVector(array.held)


def _as_array(type_: AttributeType, given: Any) -> Any:
    assert type_.item is not None
    if not isinstance(given, Stored):
        return as_shape(given) if type_.item.sort is Sort.INTEGER else None
    if given.type.storage != type_.storage:
        return None
    if given.type.item == type_.item:
        return given.held
    entries = [as_held(type_.item, each) for each in entries_of(given)]
    return None if any(each is None for each in entries) else SmallVector(entries)


def as_held(type_: AttributeType, given: Any) -> Any:
    """`given` as an op holds it, or None if it is of another class. A builder also takes the bare value."""
    match type_.sort, given:
        case Sort.UNIT | Sort.BOOL, Bool():
            return given
        case Sort.UNIT, Opaque.UNIT_ATTRIBUTE:
            return TRUE
        case Sort.BOOL, Attribute() if narrowed("BoolAttr", given) is not None:
            return ~given.first.equals(0)
        case Sort.INTEGER, Integer():
            return given.int64
        case Sort.INTEGER, Attribute() if given.is_integer & (given.type == read_type(type_.number_type)):
            return Int64(given.first.unsigned if type_.number_type[0] == "u" else given.first.signed)
        case Sort.CONSTANT, Attribute() | Case():
            constant = given.constant if isinstance(given, Case) else given
            return narrowed(type_.storage if type_.storage in CONSTANT_CLASSES else "Attribute", constant)
        case Sort.ENUM, Case() if given.is_of(type_.enum):
            return coerced(type_, given.held)
        case Sort.ENUM, Integer() if type_.enum and type_.enum.name not in FLAG_CLASSES:
            return coerced(type_, given.int64)
        case Sort.ENUM, Attribute() if type_.enum and (case := narrowed(f"{type_.enum.name}Attr", given)):
            return coerced(type_, case.held)
        case Sort.ARRAY, _:
            return _as_array(type_, given)
        case Sort.MAP | Sort.TEXT, Stored() if given.type.sort is type_.sort:
            return given.held
        case Sort.MAP, AffineMap():
            return given
    return None

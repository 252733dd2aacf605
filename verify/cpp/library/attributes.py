"""`Attribute`, its subclasses and the enums inside them."""

from __future__ import annotations

from functools import partial
from typing import Any

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import Int64
from verify.base.small_vector import SmallVector
from verify.cpp.api import overloads
from verify.cpp.api.attribute_views import UNTYPED_ARRAY, entries_of
from verify.cpp.api.classes import FLOAT_TYPES, builtin, cast, seen_as, static_class
from verify.cpp.api.conversions import truth
from verify.cpp.api.overloads import Range, declare
from verify.cpp.library.numbers import extended
from verify.cpp.values.conditions import holds
from verify.cpp.values.cpp_types import CppType
from verify.cpp.values.enums import Case
from verify.cpp.values.integers import INT64, KINDS, UINT64, Integer
from verify.cpp.values.objects import Double, Opaque, Stored
from verify.cpp.values.vectors import Vector
from verify.ir.affine import AffineMap
from verify.ir.attributes import Attribute, poison_attr
from verify.ir.elements import Family
from verify.ir.schema import AttributeType, Sort, dense_array_type
from verify.ir.types import I1, INDEX, Type, integer_type
from verify.model.apfloat import APFloat, float_attr
from verify.model.apint import APInt, ap_int
from verify.model.attribute_builders import bool_attr, integer_attr, one_attr, zero_attr
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import Bool

_STRING = AttributeType(Sort.TEXT, "StringAttr")


def _value(attribute: Attribute) -> APInt | APFloat | Bool:
    own = static_class(attribute)
    if own == "BoolAttr":
        return ~attribute.first.equals(0)
    if own not in ("IntegerAttr", "FloatAttr") and not holds(attribute.is_number):
        raise Unsupported("only an IntegerAttr or a FloatAttr has this method, so it needs a cast")
    is_float = own == "FloatAttr" or (own != "IntegerAttr" and not holds(~attribute.type.is_float))
    return APFloat.of(attribute.first, attribute.type.element) if is_float else APInt(attribute.first)


def _as(name: str, attribute: Attribute) -> Attribute:
    """Its static class spares the proof that it is one."""
    own: Attribute = attribute if static_class(attribute) == name else cast(builtin(name), attribute)
    return own


def _type(attribute: Attribute) -> Type:
    type_: Type = seen_as("Type", (attribute if static_class(attribute) else attribute.typed).type)
    return type_


def _as_double(attribute: Attribute) -> Double:
    number = APFloat.of(_as("FloatAttr", attribute).first, attribute.type.element)
    return Double(number.convert(FLOAT_TYPES["F64"])[0])


def _integer(name: str, families: tuple[Family, ...], attribute: Attribute) -> Integer:
    element = _as("IntegerAttr", attribute).type.element
    fits = element.has_family(families[0]) | element.has_family(families[-1])
    require(fits, f"{name} needs an integer of its own signedness", lambda: attribute.type, latent=True)
    return extended(UINT64 if Family.UNSIGNED in families else INT64, APInt(attribute.first))


def _bool(_: object, value: Bool) -> Any:
    return seen_as("BoolAttr", bool_attr(I1, value))


def float_attribute(type_: Type, number: APFloat) -> Attribute:
    fits = type_.is_float & (type_.element.float_format == number.number.format)
    require(fits, "a FloatAttr needs the format of its type", lambda: type_, latent=True)
    return Attribute.uniform(type_, number.bits)


def _i16(_: Rewriter, number: Integer) -> Attribute:
    """Unlike those of the other widths, it makes an unsigned `APInt`."""
    return integer_attr(integer_type(16), ap_int(16, number.to(KINDS["int16_t"]).int64))


def _sized_integer(width: int, _: Rewriter, number: Integer) -> Attribute:
    return integer_attr(integer_type(width), number.int64)


def _enum_attribute(classes: tuple[CppType, ...], _: object, case: Case) -> Case:
    if not case.is_of(classes[0].definition):
        raise Unsupported(f"{classes[0]} holds no {case.enum.name}")
    return case.attribute


def _dense_array(entry: str, _: object, entries: SmallVector[Int64]) -> Stored:
    return Stored(dense_array_type(entry), SmallVector(entries))


def _array_type(item: AttributeType) -> AttributeType:
    return AttributeType(Sort.ARRAY, "ArrayAttr", item=item)


def _integers(entry: str, _: Rewriter, entries: SmallVector[Int64]) -> Stored:
    """It is held as an op holds one, so that nothing forks on its length."""
    return Stored(_array_type(AttributeType(Sort.INTEGER, "IntegerAttr", entry)), SmallVector(entries))


def _flags(type_: AttributeType, _: object, flags: Vector) -> Stored:
    size, items = flags.packed()
    return Stored(type_, SmallVector.prefix(size, map(truth, items)))


def _array(items: Any) -> Stored:
    return Stored(UNTYPED_ARRAY, [seen_as("Attribute", each) for each in items])


def _map_attribute(map_: AffineMap) -> Stored:
    return Stored(AttributeType(Sort.MAP, "AffineMapAttr"), map_)


def _held(attribute: Stored) -> Any:
    return entries_of(attribute) if attribute.type.sort is Sort.ARRAY else attribute.held


def _on_entries(method: str, array: Stored, *arguments: Any) -> Any:
    return overloads.call(method, [entries_of(array), *arguments])


def _without(flags: Case, others: Case) -> Case:
    return flags.bitwise(lambda a, b: a & ~b, others)


def _array_size(array: Stored) -> Integer:
    """That of a dense array is signed."""
    size: Integer = overloads.call(".size", [entries_of(array)])
    return size if array.type.storage == "ArrayAttr" else size.to(INT64)


declare(Case)({".getValue": lambda case: case.plain})
declare(Attribute)(
    {
        ".getValue": _value,
        ".getType .getShapedType": _type,
        ".getValueAsDouble": _as_double,
        ".getInt": partial(_integer, "getInt", (Family.SIGNLESS, Family.INDEX)),
        ".getSInt": partial(_integer, "getSInt", (Family.SIGNED,)),
        ".getUInt": partial(_integer, "getUInt", (Family.UNSIGNED,)),
    }
)
declare(Opaque)({"PoisonAttr::get": lambda _: poison_attr(I1)})

declare(Rewriter, Type)({".getZeroAttr": lambda _, t: zero_attr(t), ".getOneAttr": lambda _, t: one_attr(t)})
declare(Rewriter, Type, Integer)({".getIntegerAttr": lambda _, t, number: integer_attr(t, number.int64)})
declare(Rewriter, Type, APInt)({".getIntegerAttr": lambda _, t, number: integer_attr(t, number)})
declare(Rewriter, Type, float)({".getFloatAttr": lambda _, t, number: float_attr(t, number)})
declare(Rewriter, Type, APFloat)({".getFloatAttr": lambda _, t, number: float_attribute(t, number)})
declare(Rewriter, Integer)(
    {
        ".getIndexAttr": lambda _, number: integer_attr(INDEX, number.int64),
        **{f".getI{width}IntegerAttr": partial(_sized_integer, width) for width in (8, 32, 64)},
        ".getI16IntegerAttr": _i16,
    }
)
declare(Rewriter, float)(
    {
        ".getF32FloatAttr": lambda _, number: float_attr(FLOAT_TYPES["F32"], number),
        ".getF64FloatAttr": lambda _, number: float_attr(FLOAT_TYPES["F64"], number),
    }
)
declare(object, Bool)({".getBoolAttr BoolAttr::get": _bool})
declare(object)({".getUnitAttr UnitAttr::get": lambda _: Opaque.UNIT_ATTRIBUTE})
declare(Type, Integer)({"IntegerAttr::get": lambda t, number: integer_attr(t, number.int64)})
declare(Type, APInt)({"IntegerAttr::get": integer_attr})
declare(Type, float)({"FloatAttr::get": float_attr})
declare(Type, APFloat)({"FloatAttr::get": float_attribute})

declare(tuple, Opaque, Case)({"EnumAttr::get<>": _enum_attribute})
declare(object, SmallVector)(
    {
        f".getDenseI{bits}ArrayAttr DenseI{bits}ArrayAttr::get": partial(_dense_array, f"i{bits}")
        for bits in (8, 16, 32, 64)
    }
)
declare(object, Range)({".getDenseBoolArrayAttr DenseBoolArrayAttr::get": partial(_flags, dense_array_type("i1"))})
declare(Rewriter, SmallVector)(
    {f".get{name}ArrayAttr": partial(_integers, name.lower()) for name in ("I32", "I64", "Index")}
)
declare(Rewriter, Range)(
    {
        ".getBoolArrayAttr": partial(_flags, _array_type(AttributeType(Sort.BOOL, "BoolAttr"))),
        ".getStrArrayAttr": lambda _, texts: _array(Stored(_STRING, each) for each in texts.listed()),
    }
)
declare(object, Range)({".getArrayAttr ArrayAttr::get": lambda _, items: _array(items.listed())})
declare(Rewriter, Range)({".getAffineMapArrayAttr": lambda _, maps: _array(map(_map_attribute, maps.listed()))})
declare(AffineMap)({"AffineMapAttr::get": _map_attribute})
declare(object, str)({".getStringAttr StringAttr::get": lambda _, text: Stored(_STRING, text)})
declare(Stored)(
    {
        ".asArrayRef": entries_of,
        ".getValue": _held,
        ".size .getSize": _array_size,
        **{name: partial(_on_entries, name) for name in (".empty", ".begin", ".end")},
    }
)
declare(Stored, Integer)({"[]": partial(_on_entries, "[]")})
declare(tuple, Rewriter, Case)({".getAttr<>": _enum_attribute})
declare(Case, Case)(
    {
        "bitEnumContainsAll": lambda flags, wanted: ~truth(_without(wanted, flags)),
        "bitEnumContainsAny": lambda flags, wanted: truth(flags.bitwise(Bool.__and__, wanted)),
        "bitEnumSet": lambda flags, added: flags.bitwise(Bool.__or__, added),
        "bitEnumClear": _without,
    }
)

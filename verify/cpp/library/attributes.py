"""`Attribute`, its subclasses and the enums inside them."""

from __future__ import annotations

from functools import partial
from typing import Any

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import Int64
from verify.base.small_vector import SmallVector
from verify.cpp import overloads
from verify.cpp.attribute_views import entries_of
from verify.cpp.classes import FLOAT_TYPES, cast
from verify.cpp.conversions import truth
from verify.cpp.enums import Case, enum_of_attribute
from verify.cpp.integers import INT64, KINDS, UINT64, Integer
from verify.cpp.library.numbers import extended
from verify.cpp.objects import BoolAttribute, Double, Opaque, Stored, unqualified
from verify.cpp.overloads import declare
from verify.ir.attributes import Attribute
from verify.ir.elements import Family
from verify.ir.schema import dense_array_type
from verify.ir.types import I1, INDEX, Type, integer_type
from verify.model.apfloat import APFloat, float_attr
from verify.model.apint import APInt, ap_int
from verify.model.attribute_builders import bool_attr, integer_attr, one_attr, zero_attr
from verify.model.dense import splat_attr, splat_value
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import Bool, integer, ite


def _number(attribute: Attribute) -> APInt | APFloat:
    if not attribute.is_number:
        raise Unsupported("only an IntegerAttr or a FloatAttr has this method, so it needs a cast")
    return APFloat.of(attribute.first, attribute.type.element) if attribute.type.is_float else APInt(attribute.first)


def _as_double(attribute: Attribute) -> Double:
    number = APFloat.of(cast("FloatAttr", attribute).first, attribute.type.element)
    return Double(number.convert(FLOAT_TYPES["F64"])[0])


def _integer(name: str, families: tuple[Family, ...], attribute: Attribute) -> Integer:
    element = cast("IntegerAttr", attribute).type.element
    fits = element.has_family(families[0]) | element.has_family(families[-1])
    require(fits, f"{name} needs an integer of its own signedness", lambda: attribute.type, latent=True)
    return extended(UINT64 if Family.UNSIGNED in families else INT64, APInt(attribute.first))


def _splat_value(classes: tuple[str, ...], attribute: Attribute) -> Any:
    [name], element = map(unqualified, classes), splat_value(attribute)
    if name not in ("APInt", "APFloat"):
        return cast(name, element)
    require(element.type.is_float == (name == "APFloat"), f"getSplatValue<{name}> needs such elements", latent=True)
    return _number(element)


def _is_splat(attribute: Attribute) -> Bool:
    if not attribute.is_dense:
        raise Unsupported("whether any but dense elements are a splat has no model")
    return attribute.is_splat


def _bool(_: object, value: Bool) -> Any:
    return cast("BoolAttr", bool_attr(I1, value))


def _float(type_: Type, number: APFloat) -> Attribute:
    fits = type_.is_float & (type_.element.float_format == number.number.format)
    require(fits, "a FloatAttr needs the format of its type", lambda: type_, latent=True)
    return Attribute.uniform(type_, number.bits)


def _splat_of_bits(type_: Type, number: APInt) -> Attribute:
    """It takes any number that fits the whole bytes of an element, or the one bit of an `i1`."""
    element = type_.element_type
    room = ite(element.element.width == 1, integer(1), (element.element.width + 7) // 8 * 8)
    fits = (element.is_integer | element.is_index) & (number.width.value <= room)
    require(fits, "DenseElementsAttr::get needs integers that fit its elements", lambda: type_, latent=True)
    if number.width.value != element.element.width:
        raise Unsupported("elements of another width than their type's have no model")
    return splat_attr(type_, integer_attr(element, number))


def _i16(_: Rewriter, number: Integer) -> Attribute:
    """Unlike those of the other widths, it makes an unsigned `APInt`."""
    return integer_attr(integer_type(16), ap_int(16, number.to(KINDS["int16_t"]).int64))


def _sized_integer(width: int, _: Rewriter, number: Integer) -> Attribute:
    return integer_attr(integer_type(width), number.int64)


def _enum_attribute(names: tuple[str, ...], _: object, case: Case) -> Case:
    if not case.is_of(enum_of_attribute(names[0])):
        raise Unsupported(f"{unqualified(names[0])} holds no {case.enum.name}")
    return case.attribute


def _dense_array(_: object, entries: SmallVector[Int64]) -> Stored:
    return Stored(dense_array_type("i64"), SmallVector(entries))


def _without(flags: Case, others: Case) -> Case:
    return flags.bitwise(lambda a, b: a & ~b, others)


def _array_size(array: Stored) -> Integer:
    """That of a dense array is signed."""
    size: Integer = overloads.call(".size", [entries_of(array)])
    return size if array.type.storage == "ArrayAttr" else size.to(INT64)


declare(BoolAttribute)({".getValue": lambda attribute: ~attribute.first.equals(0)})
declare(Case)({".getValue": lambda case: case.plain})
declare(Attribute)(
    {
        ".getValue": _number,
        ".getType .getShapedType": lambda a: a.typed.type,
        ".getElementType": lambda a: cast("ElementsAttr", a).type.element_type,
        ".getNumElements .size": lambda a: cast("ElementsAttr", a).type.num_elements,
        ".isSplat": _is_splat,
        ".getValueAsDouble": _as_double,
        ".getInt": partial(_integer, "getInt", (Family.SIGNLESS, Family.INDEX)),
        ".getSInt": partial(_integer, "getSInt", (Family.SIGNED,)),
        ".getUInt": partial(_integer, "getUInt", (Family.UNSIGNED,)),
    }
)
declare(tuple, Attribute)({".getSplatValue<>": _splat_value})

declare(Rewriter, Type)({".getZeroAttr": lambda _, t: zero_attr(t), ".getOneAttr": lambda _, t: one_attr(t)})
declare(Rewriter, Type, Integer)({".getIntegerAttr": lambda _, t, number: integer_attr(t, number.int64)})
declare(Rewriter, Type, APInt)({".getIntegerAttr": lambda _, t, number: integer_attr(t, number)})
declare(Rewriter, Type, float)({".getFloatAttr": lambda _, t, number: float_attr(t, number)})
declare(Rewriter, Type, APFloat)({".getFloatAttr": lambda _, t, number: _float(t, number)})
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
declare(Type, APInt)(
    {"IntegerAttr::get": integer_attr, "DenseElementsAttr::get SplatElementsAttr::get": _splat_of_bits}
)
declare(Type, Attribute)({"DenseElementsAttr::get SplatElementsAttr::get": splat_attr})
declare(Type, float)({"FloatAttr::get": float_attr})
declare(Type, APFloat)({"FloatAttr::get": _float})

declare(tuple, Opaque, Case)({"EnumAttr::get<>": _enum_attribute})
declare(object, SmallVector)({".getDenseI64ArrayAttr DenseI64ArrayAttr::get": _dense_array})
declare(Stored)(
    {
        ".asArrayRef": entries_of,
        ".size .getSize": _array_size,
        ".empty": lambda array: overloads.call(".empty", [entries_of(array)]),
    }
)
declare(Stored, Integer)({"[]": lambda array, index: overloads.call("[]", [entries_of(array), index])})
declare(tuple, Rewriter, Case)({".getAttr<>": _enum_attribute})
declare(Case, Case)(
    {
        "bitEnumContainsAll": lambda flags, wanted: ~truth(_without(wanted, flags)),
        "bitEnumContainsAny": lambda flags, wanted: truth(flags.bitwise(Bool.__and__, wanted)),
        "bitEnumSet": lambda flags, added: flags.bitwise(Bool.__or__, added),
        "bitEnumClear": _without,
    }
)

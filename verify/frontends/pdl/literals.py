"""The types and attributes that a pattern spells out."""

from __future__ import annotations

import re
from typing import Any

from verify.asm.syntax import items
from verify.asm.types import read_type
from verify.base.errors import Unsupported
from verify.cpp.api.attribute_views import as_attribute
from verify.cpp.values.enums import known_enums
from verify.definition.attribute_values import parsed
from verify.ir.attributes import Attribute
from verify.ir.schema import AttributeType, EnumSchema, Sort, dense_array_type
from verify.ir.types import Type


def _without_encoding(type_: Type, text: str) -> Type:
    """A counterexample could not print the same one."""
    if type_.has_encoding:
        raise Unsupported(f"the encoding in {text}")
    return type_


def type_literal(text: str) -> Type:
    return _without_encoding(read_type(text), text)


def _enum_spelled(text: str) -> EnumSchema | None:
    words = re.findall(r"\w+", text)[:2]
    return next((enum for _, enum in known_enums() if re.findall(r"\w+", enum.spelling) == words), None)


def _type_of(text: str) -> AttributeType:
    """As far as the text itself tells."""
    if found := re.match(r"array<(i\d+)", text):
        return dense_array_type(found[1])
    if text.startswith("["):
        return AttributeType(Sort.ARRAY, "ArrayAttr", item=_type_of(next(iter(items(text[1:-1])), "0")))
    if text.startswith("#") and (enum := _enum_spelled(text)):
        return AttributeType(Sort.ENUM, f"{enum.name}Attr", enum=enum)
    if text.startswith("affine_map"):
        return AttributeType(Sort.MAP, "AffineMapAttr")
    if text.startswith(('"', "@")):
        return AttributeType(Sort.TEXT, "StringAttr" if text[0] == '"' else "FlatSymbolRefAttr")
    return AttributeType(Sort.UNIT, "UnitAttr") if text in ("", "unit") else AttributeType(Sort.CONSTANT, "TypedAttr")


def attribute_literal(text: str) -> Any:
    held = parsed(type_ := _type_of(text), text, {})
    if isinstance(held, Attribute):
        _without_encoding(held.type, text)
    return as_attribute(type_, held)

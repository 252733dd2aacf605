"""`float` and `double`, and the conversions between them."""

from __future__ import annotations

import struct
from typing import Any

from verify.cpp.api.classes import FLOAT_TYPES
from verify.cpp.values.conditions import is_sure
from verify.cpp.values.objects import Double, Single, SingleConstant
from verify.ir.types import Type
from verify.model.apfloat import APFloat, float_attr

_FLOAT_LIMIT = 2.0**128 - 2.0**103
"""The least number that rounds to an infinite `float`."""


def host_type(is_single: bool) -> Type:
    return FLOAT_TYPES["F32" if is_single else "F64"]


def is_single(value: Any) -> bool:
    return isinstance(value, Single | SingleConstant)


def number_of(value: Double | float) -> APFloat:
    if isinstance(value, Double):
        return value.number
    type_ = host_type(is_single(value))
    return APFloat.of(float_attr(type_, value).first, type_.element)


def to_host(number: APFloat, single: bool) -> Double:
    """One that has the format keeps its terms, so that a function of it is plainly that of the op's operand."""
    type_ = host_type(single)
    stays = is_sure(number.number.format == type_.element.float_format)
    return (Single if single else Double)(number if stays else number.convert(type_)[0])


def at_precision(value: Double | float, single: bool) -> Double | float:
    if is_single(value) == single:
        return value
    if isinstance(value, Double) or (single and abs(value) >= _FLOAT_LIMIT):
        return to_host(number_of(value), single)
    return SingleConstant(struct.unpack("f", struct.pack("f", value))[0]) if single else float(value)

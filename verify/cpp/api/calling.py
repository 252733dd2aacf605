"""Passes values between C++ and Python, which sees them as a rule would."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from typing import Any

from verify.base.errors import RuleError, Unsupported
from verify.base.nulls import null_use_is_a_crash
from verify.base.small_vector import SmallVector
from verify.cpp.api.classes import seen_as
from verify.cpp.api.conversions import as_shape
from verify.cpp.api.natives import Native
from verify.cpp.api.overloads import from_model
from verify.cpp.values.cpp_types import Category
from verify.cpp.values.enums import Case, enum_named
from verify.cpp.values.integers import Integer
from verify.cpp.values.machine import loaded
from verify.cpp.values.merging import UNSET, chosen, settled
from verify.cpp.values.objects import APSInt, Braces, FoldResult, Maybe, Pointer, Producer, Stored, Variable
from verify.cpp.values.vectors import Vector
from verify.ir.flags import FLAG_CLASSES


def exported(value: Any) -> Any:
    """As the front ends hold it: null or not, and a range as a list. It forks on what it must."""
    match value := settled(loaded(value)):
        case Vector() if value.item_type.category is Category.INTEGER and value.item_type.name == "int64_t":
            return as_shape(value)
        case Vector():
            return [exported(each) for each in value.listed()]
        case Braces():
            return [exported(each) for each in value.items]
        case Maybe():
            return Maybe(exported(chosen(value.held)) if value.is_present else None, value.item)
        case FoldResult():
            return value.value if value.is_value else value.attribute
    return value


def _for_python(value: Any) -> Any:
    match value:
        case Integer():
            return value.int64
        case APSInt():
            return value.number
        case Producer():
            if value.may_be_null:
                raise Unsupported("an op that is not named cannot be passed to a native")
            return value.value
        case list():
            return [_for_python(item) for item in value]
        case Case() | Maybe() | Stored():
            return _for_python(value.held)
    return seen_as("Type", value) if type(value).__name__.endswith("Type") else seen_as("Attribute", value)


def _for_cpp(value: Any) -> Any:
    for name, flags in FLAG_CLASSES.items():
        if isinstance(value, flags) and (enum := enum_named(name)):
            return Case(enum, value, is_attribute=True)
    return from_model([_for_cpp(item) for item in value] if isinstance(value, list | tuple) else value)


def call_native(native: Native, arguments: Sequence[Any]) -> Any:
    try:
        inspect.signature(native.function).bind(*arguments)
    except TypeError:
        raise RuleError(f"the native {native.name} does not take {len(arguments)} arguments") from None
    passed, written = [], []
    for each in map(exported, arguments):
        if isinstance(each, Pointer):
            held = each.target.get()
            written.append((each.target, Variable(None if held is UNSET else exported(held))))
            each = written[-1][1]
        passed.append(each if isinstance(each, Variable | SmallVector) else _for_python(each))
    with null_use_is_a_crash(native.function.__code__.co_filename):
        result = _for_cpp(native.function(*passed))
    for target, variable in written:
        target.set(_for_cpp(variable.value))
    return Maybe(result) if native.optional else result

"""Passes C++'s objects to a Python function, which sees them as a rule would."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from typing import Any

from verify.base.errors import RuleError, Unsupported
from verify.base.nulls import null_use_is_a_crash
from verify.cpp.enums import Case, enum_named
from verify.cpp.integers import Integer
from verify.cpp.natives import Native
from verify.cpp.objects import Maybe, Producer, Stored, Variable
from verify.cpp.overloads import from_model
from verify.ir.flags import FLAG_CLASSES


def _for_python(value: Any) -> Any:
    if isinstance(value, Integer):
        return value.int64
    if isinstance(value, Producer):
        if value.may_be_null:
            raise Unsupported("an op that is not named cannot be passed to a native")
        return value.value
    if isinstance(value, list):
        return [_for_python(item) for item in value]
    return _for_python(value.held) if isinstance(value, Case | Maybe | Stored) else value


def _for_cpp(value: Any) -> Any:
    for name, flags in FLAG_CLASSES.items():
        if isinstance(value, flags) and (enum := enum_named(name)):
            return Case(enum, value, is_attribute=True)
    return [_for_cpp(item) for item in value] if isinstance(value, list | tuple) else from_model(value)


def call_native(native: Native, arguments: Sequence[Any]) -> Any:
    try:
        inspect.signature(native.function).bind(*arguments)
    except TypeError:
        raise RuleError(f"the native {native.name} does not take {len(arguments)} arguments") from None
    with null_use_is_a_crash(native.function.__code__.co_filename):
        result = _for_cpp(native.function(*map(_for_python, arguments)))
    for pointer in (each for each in arguments if isinstance(each, Variable)):
        pointer.value = _for_cpp(pointer.value)
    return Maybe(result) if native.optional else result

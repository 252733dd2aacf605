"""Declares C++ functions, and picks the overload that takes some arguments.

A method's name starts with a dot, and its first argument is the object. A template's name ends in `<>`, and its first
argument is the tuple of its template arguments.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from types import EllipsisType
from typing import Any

from verify.base.errors import Unsupported
from verify.base.int64 import Int64, lifted
from verify.base.small_vector import SmallVector
from verify.cpp.conversions import as_integer, as_shape
from verify.cpp.enums import Case
from verify.cpp.integers import Integer
from verify.cpp.objects import not_null
from verify.ir.attributes import Attribute
from verify.ir.ssa import Operation, Value
from verify.ir.types import Type
from verify.smt.terms.values import Bool

Parameter = type | EllipsisType
"""`object` takes anything, null too. A last `...` takes all further arguments."""

_overloads: dict[str, list[tuple[tuple[Parameter, ...], Callable[..., Any]]]] = defaultdict(list)


def as_float(given: Any) -> float | None:
    return float(given.value.concrete()) if isinstance(given, Integer) and given.value.is_constant else None


_IMPLICIT: dict[type, Callable[[Any], Any]] = {
    Integer: as_integer,
    SmallVector: as_shape,
    float: as_float,
    Bool: lambda given: given.value != 0 if isinstance(given, Integer) else None,
    Value: lambda given: given.result if isinstance(given, Operation) and len(given.results) == 1 else None,
    Attribute: lambda given: given.constant if isinstance(given, Case) else None,
}


def declare(*parameters: Parameter) -> Callable[[dict[str, Callable[..., Any]]], None]:
    """Takes the functions that have these parameters. A key may hold several names, with spaces between them."""

    def add(functions: dict[str, Callable[..., Any]]) -> None:
        for names, function in functions.items():
            for name in names.split():
                _overloads[name].append((parameters, function))

    return add


def is_declared(name: str) -> bool:
    return name in _overloads


def from_model(value: Any) -> Any:
    """What the API gave, as C++ holds it."""
    value = lifted(value)
    return Integer(value.value) if isinstance(value, Int64) else value


def _passed(parameters: Sequence[Parameter], arguments: Sequence[Any]) -> list[Any] | None:
    if parameters and parameters[-1] is ...:
        parameters = [*parameters[:-1], *[object] * (len(arguments) - len(parameters) + 1)]
    if len(parameters) != len(arguments):
        return None
    passed = []
    for parameter, given in zip(parameters, arguments, strict=True):
        assert isinstance(parameter, type)
        if not isinstance(given, parameter) and not (given is None and parameter in (Type, Attribute, Value)):
            given = _IMPLICIT[parameter](given) if parameter in _IMPLICIT else None
            if given is None:
                return None
        passed.append(given)
    return [each if parameter is object else not_null(each) for parameter, each in zip(parameters, passed, strict=True)]


def call(name: str, arguments: Sequence[Any]) -> Any:
    for parameters, function in _overloads.get(name, ()):
        if (passed := _passed(parameters, arguments)) is not None:
            return from_model(function(*passed))
    raise Unsupported(f"{name.strip('.<>')} has no model" + " for these arguments" * is_declared(name))

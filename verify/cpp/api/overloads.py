"""Declares the functions of the modelled API, and picks the overload that takes some arguments.

A method's name starts with a dot, and its first argument is the object. A template's name ends in `<>`, and its first
argument is the tuple of its template arguments.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from types import EllipsisType
from typing import Any, ClassVar

from verify.base.errors import Unsupported
from verify.base.int64 import Int64, lifted
from verify.base.small_vector import SmallVector
from verify.cpp.api.conversions import as_integer, as_shape, callable_of, conversion, type_of
from verify.cpp.api.producers import known_op
from verify.cpp.values.cpp_types import AUTO, FOLD_RESULT, INT64_T, CppType, view_of
from verify.cpp.values.enums import Case
from verify.cpp.values.integers import Integer
from verify.cpp.values.machine import Reference, as_reference, loaded
from verify.cpp.values.merging import Nullable, not_null
from verify.cpp.values.objects import APSInt, Braces, FoldResult, Function, Producer, Stored
from verify.cpp.values.vectors import Run, Vector, viewed
from verify.ir.attributes import Attribute
from verify.ir.ssa import Operation, Value
from verify.ir.types import Type
from verify.model.apint import APInt
from verify.smt.terms.values import Bool

Parameter = type | EllipsisType
"""`object` takes any value, null too. A last `...` takes all further arguments, as `Operand` does."""


class Operand:
    """A parameter that takes anything as it is passed: an lvalue stays a `Reference`."""


class Changed:
    """A parameter that takes a reference to some class."""

    holds: ClassVar[type]


class Range:
    """A parameter that takes a view of any range."""


@cache
def changed(cls: type) -> type:
    return type(f"{cls.__name__} &", (Changed,), {"holds": cls})


_overloads: dict[str, list[tuple[tuple[Parameter, ...], Callable[..., Any]]]] = defaultdict(list)
_NO_MATCH: Any = object()


def as_float(given: Any) -> float | None:
    return float(given.value.concrete()) if isinstance(given, Integer) and given.value.is_constant else None


def _made(given: Any, target: CppType) -> Any:
    found = conversion(given, target)
    return found and found.make()


_IMPLICIT: dict[type, Callable[[Any], Any]] = {
    Integer: as_integer,
    SmallVector: as_shape,
    Vector: lambda given: _made(given, view_of(AUTO)) if isinstance(given, Braces | Stored) else None,
    float: as_float,
    Bool: lambda given: given.value != 0 if isinstance(given, Integer) else None,
    APInt: lambda given: given.number if isinstance(given, APSInt) else None,
    Value: lambda given: given.result if isinstance(given, Operation) and len(given.results) == 1 else None,
    Operation: lambda given: known_op(given) if isinstance(given, Producer) else None,
    Attribute: lambda given: given.constant if isinstance(given, Case) else None,
    FoldResult: lambda given: _made(given, FOLD_RESULT),
    Function: callable_of,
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


def is_method_of_ops(name: str) -> bool:
    """One that takes any object is none if there is a function of its name, such as `failed`."""
    owners = (Operation,) if is_declared(name[1:]) else (Operation, object)
    return any(parameters[name.endswith("<>")] in owners for parameters, _ in _overloads.get(name, ()))


def from_model(value: Any) -> Any:
    """What the API gave, as C++ holds it."""
    if isinstance(value, SmallVector) and (value.length.term.high == 0 or isinstance(value.at(0), Int64)):
        run = Run(value.length, lambda index: Integer(value.at(index).value), is_shape=True)
        return Vector(INT64_T, head=run, is_view=True)
    if isinstance(value, SmallVector | list):
        items = [from_model(each) for each in value]
        kinds = {type_of(each) for each in items}
        return Vector.of(items, kinds.pop() if len(kinds) == 1 else AUTO, is_view=True)
    value = lifted(value)
    return Integer(value.value) if isinstance(value, Int64) else value


def _fitted(parameter: type, operand: Any, value: Any) -> Any:
    if parameter is object:
        return value
    if parameter is Range:
        return viewed(operand) if isinstance(value, Vector) else _IMPLICIT[Vector](value) or _NO_MATCH
    if issubclass(parameter, Changed):
        return as_reference(operand) if isinstance(value, parameter.holds) else _NO_MATCH
    handle = value.handle if isinstance(value, Nullable) else value
    if isinstance(handle, parameter) or (
        value is None and parameter in (Type, Attribute, Value, Operation, FoldResult)
    ):
        return value
    if parameter not in _IMPLICIT or (made := _IMPLICIT[parameter](handle)) is None:
        return _NO_MATCH
    return Nullable(made, value.is_present) if isinstance(value, Nullable) else made


def _passed(parameters: Sequence[Parameter], arguments: Sequence[Any], values: dict[int, Any]) -> list[Any] | None:
    """`values` keeps what has been loaded, since reading an item of a lazy range runs code."""
    if parameters and parameters[-1] is ...:
        parameters = [*parameters[:-1], *[Operand] * (len(arguments) - len(parameters) + 1)]
    if len(parameters) != len(arguments):
        return None
    passed = []
    for number, (parameter, given) in enumerate(zip(parameters, arguments, strict=True)):
        assert isinstance(parameter, type)
        if parameter is Reference and not isinstance(given, Reference):
            return None
        if parameter not in (Operand, Reference):
            if number not in values:
                values[number] = loaded(given)
            if (given := _fitted(parameter, given, values[number])) is _NO_MATCH:
                return None
        passed.append(given)
    return [each if own in (object, Operand) else not_null(each) for own, each in zip(parameters, passed, strict=True)]


def call(name: str, arguments: Sequence[Any]) -> Any:
    values: dict[int, Any] = {}
    for parameters, function in _overloads.get(name, ()):
        if (passed := _passed(parameters, arguments, values)) is not None:
            return from_model(function(*passed))
    raise Unsupported(f"{name.strip('.<>')} has no model" + " for these arguments" * is_declared(name))

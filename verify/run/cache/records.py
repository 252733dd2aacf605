"""Results as JSON. Only the classes named here can be made from it, so reading it runs no code."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum, EnumType
from typing import Any

import attrs

from verify.base.context import Call, Test
from verify.base.errors import Location
from verify.base.faults import Fault
from verify.base.needs import Need
from verify.explain import arguments
from verify.frontends.functions import difference, pools
from verify.frontends.functions.results import Witness
from verify.frontends.rules import results
from verify.frontends.rules.rule import Coverage, Style, Unreached
from verify.prove import results as outcomes
from verify.smt.solvers.query import Query
from verify.smt.terms.models import Model
from verify.smt.terms.symbols import Key

_RESULTS = (
    each
    for module in (outcomes, results, arguments, difference, pools)
    for each in vars(module).values()
    if getattr(each, "__module__", "") == module.__name__ and (attrs.has(each) or isinstance(each, EnumType))
)
_CLASSES: dict[str, Any] = {
    cls.__name__: cls
    for cls in (
        *_RESULTS,
        Call,
        Coverage,
        Test,
        Unreached,
        Fault,
        Key,
        Location,
        Model,
        Need,
        Query,
        Style,
        Witness,
        tuple,
        frozenset,
        dict,
    )
}
_FIELDS = {cls: tuple(attrs.fields_dict(cls)) for cls in _CLASSES.values() if attrs.has(cls)}


def encoded(value: Any) -> Any:
    """A list is the name of a class, and then what that is made from."""
    if isinstance(value, Enum):
        return [type(value).__name__, value.value]
    if isinstance(value, Mapping):
        return ["dict", encoded(tuple(value.items()))]
    if isinstance(value, frozenset):
        return ["frozenset", encoded(sorted(value))]
    if isinstance(value, Key):
        return ["Key", *map(str, value)]
    if isinstance(value, tuple | list):
        return ["tuple", *map(encoded, value)]
    if attrs.has(type(value)):
        return [type(value).__name__, *(encoded(getattr(value, each.name)) for each in attrs.fields(type(value)))]
    return value


def decoded(data: Any) -> Any:
    if not isinstance(data, list):
        return data
    parts = [decoded(part) if type(part) is list else part for part in data[1:]]
    if (cls := _CLASSES[data[0]]) is tuple:
        return tuple(parts)
    return cls(*parts) if (names := _FIELDS.get(cls)) is None else cls(**dict(zip(names, parts, strict=True)))

"""Results as JSON. Only the classes named here can be made from it, so reading it runs no code."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from typing import Any

import attrs

from verify.base.faults import Fault
from verify.frontends.rules.rule import Location, Style
from verify.prove import results
from verify.smt.solvers.query import Query
from verify.smt.terms.symbols import Model

_RESULTS = (member for member in vars(results).values() if getattr(member, "__module__", "") == results.__name__)
_CLASSES: dict[str, Any] = {
    cls.__name__: cls for cls in (*_RESULTS, Fault, Location, Model, Query, Style, tuple, frozenset, dict)
}


def encoded(value: Any) -> Any:
    """A list is the name of a class, and then what that is made from."""
    if isinstance(value, Enum):
        return [type(value).__name__, value.value]
    if isinstance(value, Mapping):
        return ["dict", encoded(tuple(value.items()))]
    if isinstance(value, frozenset):
        return ["frozenset", encoded(sorted(value))]
    if isinstance(value, tuple | list):
        return ["tuple", *map(encoded, value)]
    if attrs.has(type(value)):
        return [type(value).__name__, *(encoded(getattr(value, each.name)) for each in attrs.fields(type(value)))]
    return value


def decoded(data: Any) -> Any:
    if not isinstance(data, list):
        return data
    parts = [decoded(part) for part in data[1:]]
    return tuple(parts) if data[0] == "tuple" else _CLASSES[data[0]](*parts)

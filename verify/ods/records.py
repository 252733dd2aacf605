"""The records that `llvm-tblgen --dump-json` prints."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from attrs import frozen

from verify.base.errors import Location, RuleError, Unsupported
from verify.toolchain.sources import STDIN

MAX_CONDITION_LENGTH = 100_000


@frozen(eq=False)
class Dag:
    """A value of TableGen's type `dag`."""

    operator: Record
    name: str | None
    arguments: list[tuple[Any, str | None]]
    """Each is a dag, a record, a literal or None, with its name."""


class Records:
    """All that TableGen makes of one file."""

    def __init__(self, text: str, located: Callable[[str, int], Location] = Location) -> None:
        """`located` turns a place that TableGen names into one that the user would."""
        self._json, self.located = json.loads(text), located
        self._records: dict[str, Record] = {}

    def has(self, name: str) -> bool:
        return name in self._json

    def _named(self, name: str) -> Record:
        if name not in self._records:
            self._records[name] = Record(self, self._json[name])
        return self._records[name]

    def instances_of(self, cls: str) -> Iterator[Record]:
        return map(self._named, self._json["!instanceof"].get(cls, ()))

    def decoded(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.decoded(item) for item in value]
        if not isinstance(value, dict):
            return value
        if value["kind"] == "def":
            return self._named(value["def"])
        operator = self.decoded(value["operator"]) if value["kind"] == "dag" else None
        if not isinstance(operator, Record):
            raise RuleError(f"TableGen leaves {value['printable']} unresolved")
        return Dag(operator, value.get("name"), [(self.decoded(each), name) for each, name in value["args"]])


class Record:
    """One `def`."""

    def __init__(self, records: Records, fields: dict[str, Any]) -> None:
        self.records, self._fields = records, fields
        self.name: str = fields["!name"]
        self.is_anonymous: bool = fields["!anonymous"]

    def __getitem__(self, field: str) -> Any:
        value = self._fields.get(field)
        if value is None or (isinstance(value, list) and None in value):
            raise RuleError(f"the {field} of {self.name} is not set")
        return self.records.decoded(value)

    def get(self, field: str) -> Any:
        """None if it is not set."""
        return self.records.decoded(self._fields.get(field))

    def is_a(self, *classes: str) -> bool:
        return any(cls in self._fields["!superclasses"] for cls in classes)

    @property
    def location(self) -> Location:
        """A record from a multiclass has several. The last in the user's file is where it was asked for."""
        places = [place.rpartition(":") for place in self._fields.get("!locs") or [f"{STDIN}:1"]]
        file, _, line = next((place for place in reversed(places) if place[0] == STDIN), places[-1])
        return self.records.located(file, int(line))

    @cached_property
    def condition(self) -> str:
        """The C++ of a predicate."""
        text: str = self._combined() if self.is_a("CombinedPred") else self["predExpr"]
        if len(text) > MAX_CONDITION_LENGTH:
            raise Unsupported(f"a predicate has at most {MAX_CONDITION_LENGTH} characters")
        return text

    def _combined(self) -> str:
        parts: list[str] = [child.condition for child in self["children"]]
        match self["kind"].name, parts:
            case "PredCombinerAnd", _:
                return " && ".join(f"({part})" for part in parts) or "true"
            case "PredCombinerOr", _:
                return " || ".join(f"({part})" for part in parts) or "false"
            case "PredCombinerNot", [part]:
                return f"!({part})"
            case "PredCombinerSubstLeaves", [part]:
                return part.replace(self["pattern"], self["replacement"])
            case "PredCombinerConcat", [part]:
                return f"{self['prefix']}{part}{self['suffix']}"
        raise RuleError(f"the predicate {self.name} has no condition")

"""The records that `llvm-tblgen --dump-json` prints."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from attrs import frozen

from verify.base.errors import RuleError, Unsupported
from verify.frontends.rules.rule import Location
from verify.toolchain.sources import STDIN, PatternSource

MAX_CONDITION_LENGTH = 100_000


@frozen(eq=False)
class Dag:
    operator: Record
    name: str | None
    arguments: list[tuple[Any, str | None]]
    """Each is a dag, a record, a literal or None, with its name."""


class Records:
    def __init__(self, source: PatternSource) -> None:
        self.source = source
        self._json = json.loads(source.run("llvm-tblgen", "--dump-json"))
        self._records: dict[str, Record] = {}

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
    def __init__(self, records: Records, fields: dict[str, Any]) -> None:
        self._records, self._fields = records, fields
        self.name: str = fields["!name"]
        self.is_anonymous: bool = fields["!anonymous"]

    def __getitem__(self, field: str) -> Any:
        value = self._fields.get(field)
        if value is None or (isinstance(value, list) and None in value):
            raise RuleError(f"the {field} of {self.name} is not set")
        return self._records.decoded(value)

    def is_a(self, *classes: str) -> bool:
        return any(cls in self._fields["!superclasses"] for cls in classes)

    @property
    def location(self) -> Location:
        """A record from a multiclass has several. The last in the user's file is where it was asked for."""
        places = [place.rpartition(":") for place in self._fields.get("!locs") or [f"{STDIN}:1"]]
        file, _, line = next((place for place in reversed(places) if place[0] == STDIN), places[-1])
        return self._records.source.located(file, int(line))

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

"""The schemas of the core dialects, which ship in `core.json` so that no MLIR is needed to prove a rule.

The file holds facts alone. A constraint that has no form in our own terms is left to the op's `verify`.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from attrs import evolve

from verify.base.releases import MAIN, Release
from verify.ir.schema import (
    Arity,
    AttributeSchema,
    AttributeType,
    EnumSchema,
    OpSchema,
    Relation,
    Sort,
    Tie,
    ValueSchema,
)
from verify.ir.type_sets import TypeSet

SNAPSHOT = Path(__file__).with_name("core.json")


def _attribute_type(entry: Mapping[str, Any], enums: Mapping[str, Any]) -> AttributeType:
    enum = enums[entry["enum"]] if "enum" in entry else None
    return AttributeType(
        Sort(entry["sort"]),
        entry["class"],
        entry.get("type", ""),
        enum and EnumSchema(entry["enum"].partition("#")[0], **(enum | {"cases": tuple(map(tuple, enum["cases"]))})),
        _attribute_type(entry["item"], enums) if "item" in entry else None,
    )


class _Snapshot:
    def __init__(self) -> None:
        """Each op has a line of its own, which is parsed only if it is needed."""
        tables, _, ops = SNAPSHOT.read_text(encoding="utf-8").partition(',\n"ops":{\n')
        self._data = json.loads(tables + "}")
        self._ops = dict(line[1:].split('":', 1) for line in ops.rstrip().removesuffix("}}").split(",\n"))

    def _value(self, name: str, types: int, arity: str = "one") -> ValueSchema:
        return ValueSchema(name, TypeSet.of(self._data["types"][types]), Arity(arity))

    def _argument(self, entry: Any) -> ValueSchema | AttributeSchema:
        if isinstance(entry, list):
            return self._value(*entry)
        type_ = _attribute_type(entry, self._data["enums"])
        return AttributeSchema(entry["name"], type_, entry.get("optional", False), entry.get("default"))

    @property
    def names(self) -> Collection[str]:
        return self._ops.keys()

    def schemas(self, name: str) -> dict[Release, OpSchema]:
        """Each entry but the first has only what differs from the one before."""
        schemas, entry = dict[Release, OpSchema](), dict[str, Any]()
        for change in json.loads(self._ops.get(name, "[]")):
            entry |= change
            schema = OpSchema(
                name,
                entry["class"],
                tuple(map(self._argument, entry["arguments"])),
                tuple(self._value(*each) for each in entry["results"]),
                tuple(entry["regions"]),
                frozenset(entry["traits"].split()),
                frozenset(entry["interfaces"].split()),
                tuple(Relation(Tie(tie), tuple(members)) for tie, *members in entry["relations"]),
                has_verifier=entry["verifier"],
            )
            schemas |= dict.fromkeys(entry["releases"], schema)
        return schemas


_snapshot = cache(_Snapshot)
_NON_NEGATIVE = AttributeSchema("nonNeg", AttributeType(Sort.UNIT, "UnitAttr"), is_optional=True)
_DROPPED_FROM_LINALG = (
    "abs add ceil div div_unsigned erf exp floor log max min mul negf powf reciprocal round rsqrt select sqrt square "
    "sub tanh"
)
"""`linalg.elementwise` has taken their place."""


def _in_main(name: str, schema: OpSchema | None) -> OpSchema | None:
    """The build of `main` comes without its `.td` files. So it has the schemas of 22, with what its verifiers show."""
    if name == "arith.subui_extended":
        return evolve(_snapshot().schemas("arith.addui_extended")["22"], name=name, cpp_class="arith::SubUIExtendedOp")
    if name.startswith("linalg.") and name.removeprefix("linalg.") in _DROPPED_FROM_LINALG.split():
        return None
    if schema and name in ("arith.extui", "arith.index_castui", "arith.uitofp"):
        return evolve(schema, arguments=(*schema.arguments, _NON_NEGATIVE))
    return schema


def core_schemas(name: str) -> dict[Release, OpSchema]:
    """For each release that has the op, the oldest first."""
    schemas = _snapshot().schemas(name)
    if name == "affine.if":
        # Release 19 has the same condition, and only its C++ says so.
        schemas["19"] = evolve(schemas["19"], arguments=schemas["20"].arguments)
    main = _in_main(name, schemas.get("22"))
    return schemas | ({MAIN: main} if main else {})


def has_schema(name: str) -> bool:
    """In any release."""
    return name in _snapshot().names or _in_main(name, None) is not None


def schemas_of_release(release: Release) -> dict[str, OpSchema]:
    return {name: schemas[release] for name in _snapshot().names if release in (schemas := core_schemas(name))}

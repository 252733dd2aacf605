"""Writes `core.json` from the headers of each release: `python -m verify.ods.snapshotting 19=INCLUDE ...`."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Mapping
from itertools import groupby
from pathlib import Path
from typing import Any

from attrs import asdict

from verify.base.releases import Release
from verify.ir.schema import Arity, AttributeSchema, AttributeType, EnumSchema, OpSchema, ValueSchema
from verify.ods.records import Records
from verify.ods.schemas import schemas_in
from verify.ods.snapshot import SNAPSHOT

_FILES = (
    "Affine/IR/AffineOps Arith/IR/ArithOps Complex/IR/ComplexOps Func/IR/FuncOps Index/IR/IndexOps Linalg/IR/LinalgOps "
    "Linalg/IR/LinalgRelayoutOps Linalg/IR/LinalgStructuredOps Math/IR/MathOps SCF/IR/SCFOps Tensor/IR/TensorOps "
    "Tosa/IR/TosaOps UB/IR/UBOps Bufferization/IR/BufferizationOps ControlFlow/IR/ControlFlowOps MemRef/IR/MemRefOps "
    "Vector/IR/VectorOps"
)
_OTHER_TYPES = {
    r"isa<quant::QuantizedType>\(\$_self\)": "scalar of quantized",
    r"cast<quant::QuantizedType>\(\$_self\)\.getStorageTypeIntegralWidth\(\)==\d+": "scalar of quantized",
    r"isa<tosa::shapeType>\(\$_self\)": "tensor of index with rank=1 static",
    r"isa<tosa::mxint8Type>\(\$_self\)": "",
}
"""What the model has in the place of the types of other dialects."""


def schemas_of_release(include: Path, tblgen: str) -> dict[str, OpSchema]:
    schemas: dict[str, OpSchema | str] = {}
    for path in (include / "mlir/Dialect" / f"{name}.td" for name in _FILES.split()):
        if path.is_file():
            command = [tblgen, "--dump-json", f"-I={include}", f"-I={path.parent}", str(path)]
            dumped = subprocess.run(command, capture_output=True, text=True, check=True).stdout
            schemas |= schemas_in(Records(dumped), lambda _: True, _OTHER_TYPES)
    return {name: each for name, each in schemas.items() if isinstance(each, OpSchema)}


class _Writer:
    def __init__(self) -> None:
        self.types: dict[str, int] = {}
        self.enums: dict[EnumSchema, str] = {}

    def _value(self, value: ValueSchema) -> list[Any]:
        return [
            value.name,
            self.types.setdefault(str(value.types), len(self.types)),
            *[value.arity] * (value.arity is not Arity.ONE),
        ]

    def _attribute_type(self, type_: AttributeType) -> dict[str, Any]:
        if type_.enum and type_.enum not in self.enums:
            earlier = sum(each.name == type_.enum.name for each in self.enums)
            self.enums[type_.enum] = type_.enum.name + f"#{earlier}" * bool(earlier)
        return {
            "sort": type_.sort,
            "class": type_.storage,
            "type": type_.number_type,
            "enum": type_.enum and self.enums[type_.enum],
            "item": type_.item and _set(self._attribute_type(type_.item)),
        }

    def _argument(self, part: ValueSchema | AttributeSchema) -> Any:
        if isinstance(part, ValueSchema):
            return self._value(part)
        return _set(
            {
                "name": part.name,
                **self._attribute_type(part.type),
                "optional": part.is_optional,
                "default": part.default,
            }
        )

    def _entry(self, schema: OpSchema) -> dict[str, Any]:
        return {
            "class": schema.cpp_class,
            "arguments": list(map(self._argument, schema.arguments)),
            "results": list(map(self._value, schema.results)),
            "regions": schema.regions,
            "traits": " ".join(sorted(schema.traits)),
            "interfaces": " ".join(sorted(schema.interfaces)),
            "relations": [[each.tie, *each.members] for each in schema.relations],
            "verifier": schema.has_verifier,
        }

    def changes(self, schemas: Mapping[Release, OpSchema]) -> list[dict[str, Any]]:
        changes, before = [], dict[str, Any]()
        for entry, alike in groupby(schemas, lambda release: self._entry(schemas[release])):
            changes.append(
                {"releases": list(alike)} | {key: each for key, each in entry.items() if before.get(key) != each}
            )
            before = entry
        return changes


def _set(entry: Mapping[str, Any]) -> dict[str, Any]:
    return {key: each for key, each in entry.items() if each}


def snapshot_text(by_release: Mapping[Release, Mapping[str, OpSchema]]) -> str:
    """JSON, with a line for each op, set of types and enum."""
    writer, names = _Writer(), sorted({name for schemas in by_release.values() for name in schemas})
    ops = {name: writer.changes({r: own[name] for r, own in by_release.items() if name in own}) for name in names}
    enums = {
        key: {name: each for name, each in asdict(enum).items() if name != "name"} for enum, key in writer.enums.items()
    }

    def lines(table: Mapping[str, Any]) -> str:
        return ",\n".join(f'"{key}":{json.dumps(each, separators=(",", ":"))}' for key, each in table.items())

    types = json.dumps(list(writer.types), indent=0)
    return f'{{"types":{types},\n"enums":{{\n{lines(enums)}}},\n"ops":{{\n{lines(ops)}}}}}\n'


if __name__ == "__main__":
    _folders = dict(argument.split("=") for argument in sys.argv[1:])
    _read = {release: schemas_of_release(Path(folder), "llvm-tblgen-22") for release, folder in _folders.items()}
    SNAPSHOT.write_text(snapshot_text(_read), encoding="utf-8")

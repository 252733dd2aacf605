"""What the record of an attribute says of its values."""

from __future__ import annotations

import ctypes
import re

from attrs import evolve

from verify.ir.attributes import CONSTANT_CLASSES
from verify.ir.flags import FLAG_CLASSES
from verify.ir.schema import AttributeType, EnumSchema, Sort, dense_array_type
from verify.ods.constraints import bare, type_set
from verify.ods.records import Record

_DENSE_ARRAY = re.compile(r"Dense(Bool|I8|I16|I32|I64)ArrayAttr")


def _last_name(text: str) -> str:
    return text.strip().rpartition("::")[2]


def _base(record: Record) -> Record:
    """Without `OptionalAttr`, `ConfinedAttr` and the like around it."""
    while inner := record.get("baseAttr"):
        record = inner
    return record


def enum_schema(record: Record) -> EnumSchema:
    info = record["enum"] if record.is_a("EnumAttr") else record
    cases = tuple((case["symbol"], case["str"], case["value"]) for case in info["enumerants"])
    name, namespace = info["className"], bare(info.get("cppNamespace") or "").strip(":")
    if name in FLAG_CLASSES and namespace != "arith":
        # It is only a namesake of arith's flags, whose meaning the model knows.
        name = f"{namespace}::{name}"
    enum = EnumSchema(name, cases, info.is_a("BitEnumAttr", "BitEnumBase"), separator=info.get("separator") or ",")
    if info is record:
        return evolve(enum, width=int(re.sub(r"\D", "", info["underlyingType"])))
    dialect, mnemonic = record["dialect"]["name"], record["mnemonic"]
    has_brackets = "<" in (record.get("assemblyFormat") or "<")
    return evolve(enum, spelling=f"#{dialect}.{mnemonic}<{{}}>" if has_brackets else f"#{dialect}<{mnemonic} {{}}>")


def _number_type(record: Record) -> str:
    value_type = record.get("valueType")
    types = value_type and type_set(value_type["predicate"], {})
    return min(types.sorts) if types and types.containers == {"scalar"} and types.only_element else ""


def attribute_type(record: Record, is_constant: bool = False) -> AttributeType:
    """With `is_constant`, it is what a constant-like op gives."""
    record = _base(record)
    storage = _last_name(record.get("storageType") or "Attribute")
    number_type = _number_type(record) if storage in ("IntegerAttr", "FloatAttr", "BoolAttr") else ""
    if is_constant:
        return AttributeType(Sort.CONSTANT, storage, number_type)
    if record.is_a("EnumAttr", "EnumAttrInfo"):
        return AttributeType(Sort.ENUM, storage, enum=enum_schema(record))
    if found := _DENSE_ARRAY.fullmatch(storage):
        return dense_array_type("i1" if found[1] == "Bool" else found[1].lower())
    if storage == "ArrayAttr" and (item_record := record.get("elementAttr")):
        return AttributeType(Sort.ARRAY, storage, item=attribute_type(item_record))
    if storage == "IntegerAttr" and re.fullmatch(r"index|[su]?i(8|16|32)|s?i64", number_type):
        return AttributeType(Sort.INTEGER, storage, number_type)
    if storage in ("UnitAttr", "BoolAttr", "AffineMapAttr"):
        return AttributeType(
            {"UnitAttr": Sort.UNIT, "BoolAttr": Sort.BOOL, "AffineMapAttr": Sort.MAP}[storage], storage
        )
    if storage in CONSTANT_CLASSES or (storage == "Attribute" and _is_some_constant(record)):
        return AttributeType(Sort.CONSTANT, storage, number_type)
    return AttributeType(Sort.TEXT, storage)


def _is_some_constant(record: Record) -> bool:
    """Whether it only asks for one of several classes of constant."""
    classes = re.findall(r"isa<(\w+)>", bare(record["predicate"].condition))
    return bool(classes) and all(name in CONSTANT_CLASSES for name in classes)


def _number(literal: str, is_float: bool) -> str | None:
    if found := re.fullmatch(r"(-?(?:0x[\da-fA-F]+|0|[1-9]\d*))[lL]*", literal):
        return f"{int(found[1], 0)}{'.0' * is_float}"
    found = re.fullmatch(r"(-?\d+(?:\.\d*)?(?:[eE][-+]?\d+)?)(f?)", literal)
    if not (found and is_float):
        return None
    return f"{ctypes.c_float(float(found[1])).value if found[2] else float(found[1]):.17e}"


def default_text(type_: AttributeType, code: str | None) -> str | None:
    """As MLIR's text has it. None if there is no default, or if it is C++ that would have to be run."""
    text = (code or "").strip()
    if text == "{}" and (type_.enum or type_.sort is Sort.INTEGER):
        # C++ makes zero of empty braces.
        return "0"
    if type_.enum:
        cases = [_last_name(each) for each in text.split("|")]
        return ",".join(cases) if all(type_.enum.number(case) is not None for case in cases) else None
    if type_.sort is Sort.ARRAY and re.fullmatch(r"\{[-\d\s,]*\}", text):
        return f"[{text[1:-1]}]"
    if type_.sort in (Sort.INTEGER, Sort.CONSTANT) and type_.number_type:
        number = _number(text, is_float="f" in type_.number_type)
        return number and number + f" : {type_.number_type}" * (type_.sort is Sort.CONSTANT)
    is_plain = {Sort.BOOL: "true|false", Sort.TEXT: r'"[^"\\]*"'}.get(type_.sort)
    return text if is_plain and re.fullmatch(is_plain, text) else None


def says_more(record: Record, type_: AttributeType) -> bool:
    """Whether its predicate may ask more than `type_` does."""
    is_wrapped = record.get("baseAttr") and record["predicate"].condition != _base(record)["predicate"].condition
    is_exact = type_.sort is not Sort.CONSTANT or _base(record).is_a("TypedAttrBase")
    return (
        bool(is_wrapped)
        or not is_exact
        or bool(
            type_.item
            and says_more(_base(record).get("elementAttr") or _base(record), type_.item)
            and type_.storage == "ArrayAttr"
        )
    )

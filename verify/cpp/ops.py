"""An op as MLIR shows it to a pattern: operands by position, and attributes by name."""

from __future__ import annotations

import inspect
import re
from collections.abc import Mapping, Sequence
from typing import Any

from verify.base.errors import RuleError, Unsupported
from verify.base.faults import expect, require
from verify.base.int64 import Int64
from verify.cpp.classes import narrowed
from verify.cpp.enums import ENUM_ATTRIBUTES, Case
from verify.cpp.integers import Integer
from verify.cpp.objects import Opaque
from verify.cpp.producers import Ops
from verify.dialects.arith.constant import ConstantOp
from verify.dialects.arith.float_flags import FastMathFlags
from verify.ir.operation import Operation, Part
from verify.ir.stored import Stored
from verify.ir.types import Type
from verify.ir.values import Value
from verify.model.rewriter import Rewriter
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import Bool, boolean, integer, unknown_bool

_FLAGS = {
    "OverflowFlags": ("overflowFlags", "IntegerOverflowFlagsAttr"),
    "FastMathFlags": ("fastmath", "FastMathFlagsAttr"),
}


class _SpelledOut(FastMathFlags):
    """No flags, in a counterexample that needs the attribute to be there."""

    def __str__(self) -> str:
        return "none"


def _held_type(cls: Ops, field: str, otherwise: str) -> str:
    """The `T` of `field: Field[T]`."""
    declared = (inspect.get_annotations(base).get(field) for base in cls.__mro__)
    found = re.search(r"Field\[(?:\w+\.)*(.*)\]", str(next(filter(None, declared), "")))
    return found[1] if found else otherwise


def operand_fields(cls: Ops) -> list[str]:
    fields = [name for name, part in cls.signature.items() if part is not Part.ATTRIBUTE]
    if any(cls.signature[name] is Part.REGION or _held_type(cls, name, "Value") != "Value" for name in fields):
        raise Unsupported(f"{cls.name} has a region or a list of operands, which only a Python rule can match or build")
    return fields


def operands(op: Operation) -> list[Value]:
    return [op.fields[name] for name in operand_fields(type(op))]


def stored_attributes(cls: Ops) -> dict[str, Stored]:
    """Those that have a model, by their names in MLIR."""
    found = {}
    for field in (name for name, part in cls.signature.items() if part is Part.ATTRIBUTE):
        held = _held_type(cls, field, "Attribute")
        if held in _FLAGS or held == "Attribute":
            found[field] = Stored(field, *_FLAGS.get(held, (field, "TypedAttr")))
    found |= {each.field: each for each in cls.stored}
    return {each.name: each for each in found.values()}


def check_modelled(cls: Ops) -> None:
    """An attribute that no pattern can reach may be required, or be an operand in MLIR."""
    operand_fields(cls)
    reached = {field for each in stored_attributes(cls).values() for field in (each.field, each.presence)}
    for field, part in cls.signature.items():
        if part is Part.ATTRIBUTE and field not in reached:
            raise Unsupported(f"{cls.name} has an attribute that only a Python rule can match or build")


def stored_attribute(cls: Ops, name: str) -> Stored:
    if name not in stored_attributes(cls):
        raise Unsupported(f"the attribute {name} of {cls.name} has no model")
    return stored_attributes(cls)[name]


def read_attribute(op: Operation, name: str) -> Any:
    """None if the op has none."""
    stored = stored_attribute(type(op), name)
    held = op.fields[stored.field]
    if stored.presence and not op.fields[stored.presence]:
        return None
    if stored.storage == "UnitAttr":
        return Opaque.UNIT_ATTRIBUTE if held else None
    if (enum := ENUM_ATTRIBUTES.get(stored.storage)) is None:
        return held
    # An optional set of no flags may be spelled out or left out, which the model does not tell apart.
    if stored.is_optional and not held:
        if ~unknown_bool(f"{op.label} spells out {name}", role=Role.ODDITY):
            return None
        op.fields[stored.field] = _SpelledOut()
    return Case(enum, held if enum.has_flags or isinstance(held, Int64) else Int64(held), is_attribute=True)


def fitted(stored: Stored, given: Any) -> Any:
    """`given` as the op stores it, or None if it is of another class. A builder also takes the bare value."""
    enum = ENUM_ATTRIBUTES.get(stored.storage)
    if isinstance(given, Case) and given.enum == enum:
        return given
    if isinstance(given, Integer) and enum and not enum.has_flags:
        return Case(enum, given.int64)
    if isinstance(given, Bool) and stored.storage == "UnitAttr":
        return given
    return None if given is None else narrowed(stored.storage, given)


def _fields(cls: Ops, stored: Stored, given: Any) -> dict[str, Any]:
    """Empty if the op cannot do without the attribute."""
    is_given, given, enum = given is not None, fitted(stored, given), ENUM_ATTRIBUTES.get(stored.storage)
    if is_given and given is None and (stored.storage == "UnitAttr" or stored.presence or (enum and enum.has_flags)):
        raise RuleError(f"the {stored.name} of {cls.name} must be of the class {stored.storage}")
    if stored.storage == "UnitAttr":
        return {stored.field: given if isinstance(given, Bool) else boolean(given is not None)}
    if enum and enum.has_flags:
        return {stored.field: enum.model() if given is None else given.held}
    presence = {stored.presence: boolean(given is not None)} if stored.presence else {}
    if given is None and not presence:
        return {}
    if enum is None:
        return {stored.field: given, **presence}
    number = integer(0) if given is None else given.number
    return {stored.field: Int64(number) if _held_type(cls, stored.field, "Int64") == "Int64" else number, **presence}


def as_value(given: Any) -> Value:
    """An op with one result converts to it."""
    require(given is not None, "a value must not be null")
    if isinstance(given, Operation) and len(given.results) == 1:
        return given.result
    if not isinstance(given, Value):
        raise RuleError("an operand or a replacement must be one value")
    return given


def _inferred_types(cls: Ops, fields: Mapping[str, Any]) -> list[Type]:
    parameters = {n: p for n, p in inspect.signature(cls.build).parameters.items() if p.kind is not p.VAR_KEYWORD}
    if any(name not in fields and each.default is each.empty for name, each in parameters.items()):
        raise Unsupported(f"nothing gives the result type of the new {cls.name}")
    return [result.type for result in cls.build(**{n: fields[n] for n in parameters if n in fields}).results]


def build(cls: Ops, values: Sequence[Any], attributes: Mapping[str, Any], types: Sequence[Type] | None) -> Operation:
    """Inserts a new op. Without `types`, its builder infers them."""
    check_modelled(cls)
    names = operand_fields(cls)
    if len(values) != len(names):
        raise RuleError(f"{cls.name} takes {len(names)} operands, and the pattern gives it {len(values)}")
    fields: dict[str, Any] = dict(zip(names, map(as_value, values), strict=True))
    for name, given in attributes.items():
        stored_attribute(cls, name)
        if isinstance(given, Value | Operation | Type):
            raise RuleError(f"the {name} of {cls.name} must be an attribute")
    for name, stored in stored_attributes(cls).items():
        own = _fields(cls, stored, attributes.get(name))
        # A builder that has no operand to take the type from reads the attribute.
        (require if types is None and not names else expect)(bool(own), f"{cls.name} needs a {name} that is not null")
        fields |= own
    op = Rewriter().insert(cls(_inferred_types(cls, fields) if types is None else types, **fields))
    if isinstance(op, ConstantOp):
        op.expect(
            op.value.type == op.type, "needs a value of its result's type", lambda: f"{op.value.type} for {op.type}"
        )
    return op

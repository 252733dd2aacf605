"""An op as MLIR shows it to a pattern: operands by position, and attributes by their names in ODS."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from verify.base.context import ir_context
from verify.base.errors import RuleError, Unsupported
from verify.base.faults import expect, require
from verify.base.small_vector import SmallVector
from verify.base.unknowns import Unknown
from verify.cpp.api.attribute_views import as_attribute, as_held
from verify.cpp.values.merging import settled
from verify.cpp.values.objects import Stored
from verify.definition.attribute_values import MAX_ENTRIES
from verify.definition.fields import Parts
from verify.definition.op import Op, op_definition
from verify.ir.flags import FastMathFlags
from verify.ir.schema import SEGMENT_SIZES, Arity, AttributeSchema, OpSchema, ValueSchema, dense_array_type, grouped
from verify.ir.ssa import Operation, Value
from verify.ir.types import Type
from verify.model.rewriter import Rewriter
from verify.smt.terms.dag import EXPANSION_LIMIT
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import given, integer, is_provable, unknown_bool
from verify.symbolic.operand_range import OperandRange


class _SpelledOut(FastMathFlags):
    """No flags, in a counterexample that needs the attribute to be there."""

    def __str__(self) -> str:
        return "none"


def as_value(given: Any) -> Value:
    """An op with one result converts to it."""
    require(given is not None, "a value must not be null")
    if isinstance(given, Operation) and len(given.results) == 1:
        return given.result
    if not isinstance(given, Value):
        raise RuleError("an operand or a replacement must be one value")
    return given


def schema_of(op: Operation) -> OpSchema:
    return op_definition(type(op)).schema()


def _stored(op: Operation, part: ValueSchema | AttributeSchema) -> Any:
    assert isinstance(op, Op)
    return op.stored(part)


def operand_group(op: Operation, number: int) -> list[Value]:
    """`getODSOperands`. It forks on how many there are, so a list of any length is bounded."""
    values = _stored(op, schema_of(op).operands[number])
    length = values.length.simplified() if isinstance(values, SmallVector | OperandRange) else integer(0)
    if not length.is_constant and length.term.high > EXPANSION_LIMIT:
        if not is_provable(length <= MAX_ENTRIES):
            ir_context().note_bound("operands", f"up to {MAX_ENTRIES} in a list")
        given(length <= MAX_ENTRIES)
        length.concrete()
    return list(values)


def operand_groups(op: Operation) -> list[list[Value]]:
    return [operand_group(op, number) for number in range(len(schema_of(op).operands))]


def operands(op: Operation) -> list[Value]:
    return list(chain(*operand_groups(op)))


def result_groups(op: Operation) -> list[list[Value]]:
    return grouped(schema_of(op).results, op.results) or []


def in_arity(part: ValueSchema, values: list[Value]) -> Any:
    """What the getter of `part` gives: a value, a null one, or a range."""
    return values if part.arity is Arity.VARIADIC else values[0] if values else None


def attribute_part(cls: type[Op], name: str) -> AttributeSchema:
    if name not in cls.schema().attributes:
        raise Unsupported(f"the attribute {name} of {cls.name} has no model")
    return cls.schema().attributes[name]


def held_attribute(op: Operation, name: str) -> Any:
    """As a rule in Python sees it. None if the op has none."""
    cls = op_definition(type(op))
    held = _stored(op, part := attribute_part(cls, name))
    # An optional set of no flags may be spelled out or left out, which the model does not tell apart.
    if isinstance(held, FastMathFlags) and part.is_optional and part.default is None and not held:
        if ~unknown_bool(Key(Unknown.WIRING, op.label, f"spells out {name}"), role=Role.ODDITY):
            return None
        op.fields[cls.ods.covering[name].name] = _SpelledOut()
    return held


def read_attribute(op: Operation, name: str) -> Any:
    """As C++ sees it. None if the op has none."""
    if name == SEGMENT_SIZES and schema_of(op).has_segment_sizes:
        return Stored(dense_array_type("i32"), SmallVector(map(len, operand_groups(op))))
    return settled(as_attribute(attribute_part(op_definition(type(op)), name).type, held_attribute(op, name)))


def held_attributes(cls: type[Op], attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Without those that are null. One of another class counts as null where that makes the op invalid."""
    kept = {}
    for name, each in attributes.items():
        part = attribute_part(cls, name)
        if isinstance(each, Value | Operation | Type):
            raise RuleError(f"the {name} of {cls.name} must be an attribute")
        if (held := as_held(part.type, each)) is not None:
            kept[name] = held
        elif settled(each) is not None and part.is_optional:
            raise RuleError(f"the {name} of {cls.name} must be of the class {part.type.storage}")
    return kept


def require_attributes(cls: type[Op], held: Mapping[str, Any], infers_types: bool) -> None:
    for name, part in cls.schema().attributes.items():
        # A builder that has no operand to take the type from reads the attribute.
        state = require if infers_types and not cls.schema().operands else expect
        state(name in held or part.is_optional, f"{cls.name} needs a {name} that is not null")


def build(
    cls: type[Op], groups: Sequence[Sequence[Any]], attributes: Mapping[str, Any], types: Sequence[Type] | None
) -> Operation:
    """Inserts a new op. `groups` has the values for each operand of its schema. Without `types`, they are inferred."""
    schema, held = cls.schema(), held_attributes(cls, attributes)
    values = {part.name: list(map(as_value, group)) for part, group in zip(schema.operands, groups, strict=True)}
    require_attributes(cls, held, infers_types=types is None)
    return Rewriter().insert(cls.read(Parts(schema, types or [], values, held, {}), infers_types=types is None))

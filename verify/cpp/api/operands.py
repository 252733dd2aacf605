"""The operands of an op as C++ ranges. They read the op as it is when they are read."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from attrs import frozen

from verify.base.errors import Unsupported
from verify.base.int64 import Int64, is_dynamic
from verify.base.small_vector import SmallVector
from verify.cpp.api import conversions, ops
from verify.cpp.api.edits import edits
from verify.cpp.api.ir_handles import OpOperand
from verify.cpp.values.cpp_types import VALUE, Category, CppType
from verify.cpp.values.machine import Reference
from verify.cpp.values.vectors import Run, Slot, Vector
from verify.definition.fields import Field, MixedList, Operand, OperandList
from verify.definition.op import op_definition
from verify.ir.mixed import Mixed, mixed
from verify.ir.ssa import Operation, Value
from verify.smt.terms.dag import EXPANSION_LIMIT
from verify.smt.terms.values import TRUE, Int, integer
from verify.symbolic.operand_range import OperandRange


def field_of(op: Operation, group: int) -> Field:
    return op_definition(type(op)).ods.covering[ops.schema_of(op).operands[group].name]


def _open_range(op: Operation, group: int) -> OperandRange | None:
    """The group, if it may have any length."""
    held = op.fields[field_of(op, group).name]
    is_open = isinstance(held, OperandRange) and held.length.simplified().term.high > EXPANSION_LIMIT
    return held if is_open and not held.length.simplified().is_constant else None


def group_slots(op: Operation, group: int) -> list[Slot]:
    """A list of sizes has a slot for each entry, which is empty where that is a literal."""
    if isinstance(field := field_of(op, group), MixedList):
        edits().refuse_spare_values()
        return [(~entry.is_literal, entry.operand) for entry in op.fields[field.name]]
    return [(TRUE, value) for value in ops.operand_group(op, group)]


def value_in(use: OpOperand) -> Value:
    slots = group_slots(edits().current(use.op), use.group)
    if use.slot >= len(slots):
        raise Unsupported("a reference to an operand outlives it")
    value: Value = slots[use.slot][1]
    return value


class _OperandValue(Reference):
    __slots__ = ("_fields", "_use", "_value")
    type = VALUE

    def __init__(self, use: OpOperand, value: Value) -> None:
        self._use, self._value, self._fields = use, value, edits().current(use.op).fields

    def get(self) -> Value:
        return self._value if edits().current(self._use.op).fields is self._fields else value_in(self._use)


@frozen(eq=False, slots=False, kw_only=True)
class Group(Vector):
    """An `OperandRange` of values, or a `MutableOperandRange` of uses."""

    op: Operation
    number: int


def group_of(op: Operation, group: int, of_uses: bool = False) -> Group:
    if not of_uses and (held := _open_range(edits().current(op), group)) is not None:
        return Group(VALUE, head=Run(held.length, held.at), is_view=True, op=op, number=group)
    slots = []
    for number, (is_present, value) in enumerate(group_slots(edits().current(op), group)):
        if is_present.is_possible:
            use = OpOperand(op, group, number)
            slots.append((is_present, use if of_uses else _OperandValue(use, value)))
    return Group(conversions.OP_OPERAND if of_uses else VALUE, tuple(slots), is_view=True, op=op, number=group)


def all_operands(op: Operation, of_uses: bool = False) -> Vector:
    groups = [group_of(op, number, of_uses) for number in range(len(ops.schema_of(op).operands))]
    if len(groups) == 1:
        return groups[0]
    slots = tuple(slot for group in groups for slot in group.slots)
    return Vector(conversions.OP_OPERAND if of_uses else VALUE, slots, is_view=True)


def start_of(op: Operation, group: int) -> Int:
    return sum((group_of(op, number).size for number in range(group)), integer(0))


def number_of(use: OpOperand) -> Int:
    earlier = group_slots(edits().current(use.op), use.group)[: use.slot]
    return start_of(use.op, use.group) + Vector(own=tuple(earlier)).size


def set_operand(use: OpOperand, value: Value) -> None:
    edits().require_alive(value)
    field, op = field_of(use.op, use.group), edits().current(use.op)
    if not isinstance(field, MixedList):
        values = [each for _, each in group_slots(op, use.group)]
        return set_group(use.op, use.group, [*values[: use.slot], value, *values[use.slot + 1 :]])
    entries = list(op.fields[field.name])
    entries[use.slot] = Mixed(entries[use.slot].is_literal, entries[use.slot].literal, value)
    return edits().change(use.op, **{field.name: SmallVector(entries)})


def set_sizes(op: Operation, field: MixedList, statics: Iterable[Int64], values: list[Value]) -> None:
    """Code sets the two halves of such a list one after the other. A marker that has no value fails the verifier."""
    entries, left = [], list(values)
    for static in statics:
        has_value = bool(left) and bool(is_dynamic(static))
        entries.append(mixed(left.pop(0)) if has_value else Mixed(TRUE, static, None))
    edits().change(op, **{field.name: SmallVector(entries)})
    edits().spare_values.pop((id(op), field.name), None)
    if left:
        edits().spare_values[id(op), field.name] = left


def values_in(op: Operation, group: int) -> list[Value]:
    """Forks on which are there."""
    if spare := edits().spare_values.get((id(op), (name := field_of(op, group).name))):
        return [entry.operand for entry in edits().current(op).fields[name] if not entry.is_literal] + spare
    return [value for is_present, value in group_slots(edits().current(op), group) if is_present]


def set_group(op: Operation, group: int, values: list[Value]) -> None:
    field, held = field_of(op, group), list[Any](values)
    if isinstance(field, Operand) and len(values) <= 1:
        edits().change(op, **{field.name: next(iter(held), None)})
    elif isinstance(field, OperandList):
        edits().change(op, **{field.name: held})
    elif isinstance(field, MixedList):
        set_sizes(op, field, [entry.static for entry in edits().current(op).fields[field.name]], values)
    else:
        raise Unsupported(f"changing the {field.name} of {op.name} in place has no model")


def _values_of_uses(value: Any, target: CppType) -> Vector | None:
    """A use converts to a `MutableOperandRange`, and that to an `OperandRange`."""
    if isinstance(value, OpOperand) and target.item == conversions.OP_OPERAND:
        return (
            group_of(value.op, value.group, of_uses=True)
            if isinstance(field_of(value.op, value.group), Operand)
            else None
        )
    is_of_uses = isinstance(value, Group) and value.item_type == conversions.OP_OPERAND
    return group_of(value.op, value.number) if is_of_uses and target.item.category is Category.VALUE else None


conversions.unwrappers.append(_values_of_uses)

"""Values and ops: their uses, operands and results."""

from __future__ import annotations

from functools import partial
from typing import Any

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.cpp.api import ops, overloads
from verify.cpp.api.classes import narrowed, seen_as
from verify.cpp.api.conversions import converted
from verify.cpp.api.edits import edits
from verify.cpp.api.ir_handles import HomeBlock, OpOperand, Parent, User
from verify.cpp.api.operands import (
    Group,
    all_operands,
    field_of,
    group_of,
    number_of,
    set_group,
    set_operand,
    start_of,
    value_in,
    values_in,
)
from verify.cpp.api.overloads import Range, changed, declare
from verify.cpp.api.producers import known_op
from verify.cpp.values.conditions import relative
from verify.cpp.values.cpp_types import OPERATION, TYPE, VALUE
from verify.cpp.values.integers import UNSIGNED, Integer
from verify.cpp.values.machine import Computed, Reference, loaded
from verify.cpp.values.merging import not_null
from verify.cpp.values.objects import Opaque, Producer
from verify.cpp.values.vectors import Cursor, Run, Vector
from verify.ir.schema import grouped
from verify.ir.ssa import Operation, Value, workspace
from verify.ir.types import Type
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import Bool, integer, is_concrete, unknown_int
from verify.symbolic.users import result_has_one_use


class Uses:
    """The range that `getUses` gives."""

    def __init__(self, value: Value) -> None:
        self.value = value


class Users(Uses):
    """That of `getUsers`."""


def _type(value: Value) -> Type:
    edits().require_alive(value)
    version = edits().root_version
    type_: Type = seen_as("Type", version.type if version and _is_of_root(value) else value.type)
    return type_


def _types(values: Vector) -> Vector:
    lazy = ((there, Computed(lambda item=item: _type(loaded(item)))) for there, item in values.slots)  # type: ignore[misc]
    return Vector(TYPE, tuple(lazy), is_view=True)


def _is_of_root(value: Value) -> bool:
    root = workspace().root
    return root is not None and len(root.results) == 1 and value.resolved() is root.result


def _defining_op(value: Value) -> Operation | Producer:
    return edits().inspected(value).resolved().producer or Producer(value)


def _owner(value: Value) -> Operation | Producer | HomeBlock:
    """That of an `OpResult` is an op, and that of a `BlockArgument` a block."""
    return _defining_op(value) if edits().inspected(value).resolved().has_defining_op() else HomeBlock(value)


def _has_one_use(value: Value) -> Bool:
    if edits().created or edits().changed_at or edits().replaced_at:
        raise Unsupported("asking whether a value has one use once the IR has changed has no model")
    root = workspace().root
    return result_has_one_use(root) if root is not None and _is_of_root(value) else value.has_one_use


def _first_user(users: Users) -> Cursor:
    if not (_is_of_root(users.value) and _has_one_use(users.value) and (root := workspace().root)):
        raise Unsupported("the first user of a value has a model only where the matched op has just one")
    return Cursor(Vector.of([User(root)]), integer(0))


def users_of(users: Users) -> Vector:
    """For a loop."""
    root = workspace().root
    if root is None or not _is_of_root(users.value) or edits().created or root.user:
        raise Unsupported("only the users of the matched op, as it was, have a model")
    count = integer(1) if is_concrete() else unknown_int(Key("users"), role=Role.INTERNAL, low=0, high=UNSIGNED.high)
    return Vector(OPERATION, head=Run(count, partial(User, root)), is_view=True)


def _parent(op: Operation) -> Parent:
    if op is not workspace().root:
        raise Unsupported("the op around any op but the matched one has no model")
    return Parent(op)


def _set_type(value: Value, type_: Type) -> None:
    if not _is_of_root(value) or (root := workspace().root) is None:
        raise Unsupported("changing the type of any value but the matched op's only result has no model")
    edits().change(root, result_types=[seen_as("Type", type_)])


def _inits(op: Operation) -> Vector:
    """Where the ODS of the op is not at hand."""
    names = op.init_names or op.destination_names
    groups = [n for n in range(len(ops.schema_of(op).operands)) if field_of(op, n).name in names]
    if len(groups) != 1:
        raise Unsupported(f"the inits of {op.name} have no model")
    return group_of(op, groups[0], of_uses=True)


def _constant_value(op: Operation) -> Any:
    """Of a `ConstantIntOp` or a `ConstantIndexOp`."""
    if op.name != "arith.constant" or not op.value.is_integer:
        raise Unsupported("`value` has a model for an integer constant alone")
    return overloads.call(".getInt", [op.value])


def _results(op: Operation) -> Vector:
    edits().current(op)
    return Vector.of(op.results, VALUE, is_view=True)


def _at(items: Vector, index: Integer) -> Any:
    position = index.unsigned.value
    claim = "an op must have the operand or result that is asked for"
    require(position < items.size, claim)
    return loaded(items.at(position, is_checked=False))


def _only(items: Vector) -> Any:
    if not relative(items.size == 1):
        raise Unsupported("only an op that has just one has this method")
    return loaded(items.at(integer(0)))


def _only_result(producer: Producer, index: Integer) -> Value:
    """Whoever gives out a producer that is not null must see to it that it has one result."""
    if producer.may_be_null or index.value != 0:
        raise Unsupported("the results of an op that is not named have no model")
    return producer.value


def _result_number(value: Value) -> Integer:
    if (op := known_op(Producer(value))) is None:
        raise Unsupported("the number of a result whose op is not named has no model")
    return UNSIGNED.of(next(number for number, each in enumerate(op.results) if each.resolved() is value.resolved()))


def _values(given: Vector) -> list[Value]:
    return [not_null(converted(each, VALUE), "a value must not be null") for each in given.listed()]


def _set_operands(op: Operation, given: Vector) -> None:
    parts, values = ops.schema_of(op).operands, _values(given)
    if ops.schema_of(op).has_segment_sizes or (groups := grouped(parts, values)) is None:
        raise Unsupported(f"setting all the operands of {op.name} to these has no model")
    for number, group in enumerate(groups):
        set_group(op, number, group)


def _erase_uses(reference: Reference, start: Integer, length: Integer | None = None) -> None:
    group: Group = reference.get()
    values, first = values_in(group.op, group.number), start.unsigned.value
    end = first + (1 if length is None else length.unsigned.value)
    if group.size != len(values):
        raise Unsupported("erasing from a part of a group of operands has no model")
    require(end <= len(values), "erase needs operands that the range has")
    set_group(group.op, group.number, values[: first.concrete()] + values[end.concrete() :])
    reference.set(group_of(group.op, group.number, of_uses=True))


def _flag(name: str, op: Operation) -> Bool:
    flag: Bool = getattr(ops.read_attribute(edits().current(op), "overflowFlags").held, name)
    return flag


declare(Value)(
    {
        ".getType": _type,
        ".getDefiningOp": _defining_op,
        ".getOwner": _owner,
        ".use_empty": lambda value: not edits().has_uses(value),
        ".getUsers": Users,
        ".getUses": Uses,
        ".hasOneUse": _has_one_use,
        ".getResult .getImpl": lambda value: value,
        ".getResultNumber": _result_number,
        ".getParentBlock": HomeBlock,
    }
)
declare(Uses)({".empty": lambda uses: not edits().has_uses(uses.value)})
declare(Users)({".begin": _first_user})
declare(Value, Type)({".setType": _set_type})
declare(tuple, Value)(
    {".getDefiningOp<>": lambda wanted, value: narrowed(wanted[0], Producer(edits().inspected(value)))}
)
declare(Operation)(
    {
        ".getOperation": lambda op: op,
        ".getParentOp": _parent,
        ".hasNoSignedWrap": lambda op: _flag("nsw", op),
        ".hasNoUnsignedWrap": lambda op: _flag("nuw", op),
        ".value": _constant_value,
        ".getOperands": all_operands,
        ".getOpOperands": lambda op: all_operands(op, of_uses=True),
        ".getOperand": lambda op: _only(all_operands(op)),
        ".getResults .getOpResults": _results,
        ".getResult": lambda op: _only(_results(op)),
        ".getType": lambda op: _type(_only(_results(op))),
        ".getOperandTypes": lambda op: _types(all_operands(op)),
        ".getResultTypes": lambda op: _types(_results(op)),
        ".getNumOperands": lambda op: UNSIGNED.of(all_operands(op).size),
        ".getNumResults": lambda op: UNSIGNED.of(len(op.results)),
        ".use_empty": lambda op: not any(map(edits().has_uses, op.results)),
        ".getDpsInitsMutable": _inits,
        ".hasOneUse": lambda op: _has_one_use(_only(_results(op))),
        ".getUsers": lambda op: Users(_only(_results(op))),
    }
)
declare(Operation, Integer)(
    {
        ".getOperand": lambda op, n: _at(all_operands(op), n),
        ".getOpOperand": lambda op, n: _at(all_operands(op, of_uses=True), n),
        ".getResult .getOpResult": lambda op, n: _at(_results(op), n),
        ".getType": lambda op, n: _type(_at(_results(op), n)),
    }
)
declare(Operation, Value)({".setOperand": lambda op, value: set_operand(_only(all_operands(op, of_uses=True)), value)})
declare(Operation, Integer, Value)(
    {".setOperand": lambda op, n, value: set_operand(_at(all_operands(op, True), n), value)}
)
declare(Operation, Range)({".setOperands": _set_operands})
declare(Producer, Integer)({".getResult": _only_result})
declare(OpOperand)(
    {
        ".get": value_in,
        ".getOwner": lambda use: use.op,
        ".getOperandNumber": lambda use: UNSIGNED.of(number_of(use)),
    }
)
declare(OpOperand, Value)({".set .assign": set_operand})
declare(Group)({".getBeginOperandIndex": lambda group: UNSIGNED.of(start_of(group.op, group.number))})
declare(Group, Value)({".assign": lambda group, value: set_group(group.op, group.number, [value])})
declare(changed(Group), Integer)({".erase": _erase_uses})
declare(changed(Group), Integer, Integer)({".erase": _erase_uses})
declare(Group)({".clear": lambda group: set_group(group.op, group.number, [])})
declare(Group, Range)({".assign": lambda group, values: set_group(group.op, group.number, _values(values))})
declare(Range)({".getTypes .getType": _types})
declare(object)({".getLoc .getUnknownLoc": lambda _: Opaque.LOCATION, ".getContext": lambda _: Opaque.CONTEXT})
declare()({"getContext": lambda: Opaque.CONTEXT})

"""Values and ops: their uses, their parts, and building them."""

from __future__ import annotations

from typing import Any

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.cpp import ops, overloads
from verify.cpp.classes import narrowed
from verify.cpp.conversions import truth
from verify.cpp.enums import Case
from verify.cpp.integers import UNSIGNED, Integer
from verify.cpp.objects import Maybe, Opaque, Producer, unqualified
from verify.cpp.overloads import declare
from verify.cpp.producers import op_of_class
from verify.dialects.arith.constant import ConstantOp
from verify.ir.attributes import Attribute, integer_attr
from verify.ir.operation import Operation
from verify.ir.types import INDEX, Type, integer_type
from verify.ir.values import Value
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import FALSE, Bool


class Uses:
    def __init__(self, value: Value) -> None:
        self.value = value


def _is_used_under(op: Operation, value: Value) -> bool:
    operands = [each.resolved() for each in ops.operands(op)]
    return any(each is value or (each.producer and _is_used_under(each.producer, value)) for each in operands)


def _has_no_uses(value: Value) -> Bool:
    root = ir_context().root
    assert root is not None
    for number, result in enumerate(root.results):
        if result is value:
            return root.has_no_uses(number)
    if not _is_used_under(root, value.resolved()):
        raise Unsupported("the uses of a value that the matched ops neither give nor take have no model")
    return FALSE


def _constant_value(op: Operation) -> Any:
    """Of a `ConstantIntOp` or a `ConstantIndexOp`."""
    if not isinstance(op, ConstantOp) or not op.value.is_integer:
        raise Unsupported("`value` has a model for an integer constant alone")
    return overloads.call(".getInt", [op.value])


def _signless_constant(type_: Type, number: Integer) -> Attribute:
    """`create` casts the op that it has built to `ConstantIntOp`, and gives null if that fails."""
    attribute = integer_attr(type_, number.int64)
    require(type_.is_signless_integer, "ConstantIntOp needs a signless integer type", lambda: type_)
    return attribute


def _at(items: list[Value] | tuple[Value, ...], index: Integer) -> Value:
    require(index.unsigned < len(items), "an op must have the operand or result that is asked for")
    return items[int(index.unsigned)]


def _only_result(producer: Producer, index: Integer) -> Value:
    """Whoever gives out a producer that is not null must see to it that it has one result."""
    if producer.may_be_null or index.value != 0:
        raise Unsupported("the results of an op that is not named have no model")
    return producer.value


def create(names: tuple[str, ...], _builder: Rewriter, _location: Opaque, *arguments: Any) -> Operation:
    if overloads.is_declared(builder := f"{unqualified(names[0])}::build"):
        return ops.build(ConstantOp, [], {"value": overloads.call(builder, arguments)}, None)
    if (cls := op_of_class(names[0])) is None:
        raise Unsupported(f"{names[0]} has no model")
    types = [each for each in arguments if isinstance(each, Type)]
    values = [each for each in arguments if isinstance(each, Value | Operation)]
    attributes: dict[str, Any] = {}
    for given in (each for each in arguments if not isinstance(each, Type | Value | Operation)):
        free = [stored for name, stored in ops.stored_attributes(cls).items() if name not in attributes]
        fitting = [stored for stored in free if given is None or ops.fitted(stored, given) is not None]
        if len(fitting) != 1 or len(values) != len(ops.operand_fields(cls)):
            raise Unsupported(f"this builder of {cls.name} has no model")
        attributes[fitting[0].name] = given
    return ops.build(cls, values, attributes, types or None)


def accessor(op: Operation, method: str) -> Any:
    """What ODS generates for an operand or an attribute, such as `getLhs` and `getPredicateAttr`."""
    wanted = method.lower().removeprefix("get")
    for field in ops.operand_fields(type(op)):
        # `in` cannot name a field.
        if wanted in (field.replace("_", ""), "in" if field == "input" else field):
            return op.fields[field]
    for name, stored in ops.stored_attributes(type(op)).items():
        if name.lower().replace("_", "") == wanted.removesuffix("attr"):
            found = ops.read_attribute(op, name)
            if wanted.endswith("attr"):
                return found
            plain = found.plain if isinstance(found, Case) else found
            if stored.storage == "UnitAttr":
                return truth(found)
            return Maybe(plain) if stored.is_optional or stored.presence else plain
    raise Unsupported(f"{method} of {op.name} has no model")


declare(Value)(
    {
        ".getType": lambda value: value.type,
        ".getDefiningOp": lambda value: value.resolved().producer or Producer(value),
        ".use_empty": _has_no_uses,
        ".getUses .getUsers": Uses,
        ".hasOneUse": lambda value: value.has_one_use,
        ".getResult": lambda value: value,
    }
)
declare(Uses)({".empty": lambda uses: _has_no_uses(uses.value)})
declare(tuple, Value)({".getDefiningOp<>": lambda names, value: narrowed(names[0], Producer(value))})
declare(Operation)(
    {
        ".getOperation": lambda op: op,
        ".hasNoSignedWrap": lambda op: ops.read_attribute(op, "overflowFlags").held.nsw,
        ".hasNoUnsignedWrap": lambda op: ops.read_attribute(op, "overflowFlags").held.nuw,
        ".value": _constant_value,
        ".getOperands": ops.operands,
        ".getResults": lambda op: list(op.results),
        ".getOperandTypes": lambda op: [value.type for value in ops.operands(op)],
        ".getResultTypes": lambda op: [value.type for value in op.results],
        ".getNumOperands": lambda op: UNSIGNED.of(len(ops.operands(op))),
        ".getNumResults": lambda op: UNSIGNED.of(len(op.results)),
    }
)
declare(Operation, Integer)(
    {".getOperand": lambda op, n: _at(ops.operands(op), n), ".getResult": lambda op, n: _at(op.results, n)}
)
declare(Producer, Integer)({".getResult": _only_result})
declare(object)({".getLoc .getUnknownLoc": lambda _: Opaque.LOCATION, ".getContext": lambda _: Opaque.CONTEXT})
declare(Integer)({"ConstantIndexOp::build": lambda number: integer_attr(INDEX, number.int64)})
declare(Integer, Integer)(
    {"ConstantIntOp::build": lambda n, width: integer_attr(integer_type(width.unsigned), n.int64)}
)
declare(Type, Integer)({"ConstantIntOp::build": _signless_constant})
declare(tuple, Rewriter, Opaque, ...)({".create<>": create})

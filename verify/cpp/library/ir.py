"""Values and ops: their uses, their parts, and building them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import chain
from typing import Any

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.cpp import ops, overloads
from verify.cpp.attribute_views import as_held, as_returned
from verify.cpp.classes import narrowed
from verify.cpp.integers import UNSIGNED, Integer
from verify.cpp.objects import Maybe, Opaque, Producer, unqualified
from verify.cpp.overloads import declare
from verify.cpp.producers import op_of_class
from verify.definition.fields import REQUIRED
from verify.ir.attributes import Attribute
from verify.ir.schema import Arity, AttributeSchema, Sort, getter_name, grouped
from verify.ir.ssa import Operation, Value, workspace
from verify.ir.types import INDEX, Type, integer_type
from verify.model.attribute_builders import integer_attr
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import FALSE, Bool


class Uses:
    """The range that `getUses` gives."""

    def __init__(self, value: Value) -> None:
        self.value = value


def _is_used_under(op: Operation, value: Value) -> bool:
    operands = [each.resolved() for used, each in op.operand_uses() if used.is_constant and used]
    return any(each is value or (each.producer and _is_used_under(each.producer, value)) for each in operands)


def _has_no_uses(value: Value) -> Bool:
    root = workspace().root
    assert root is not None
    for number, result in enumerate(root.results):
        if result is value:
            return root.has_no_uses(number)
    if not _is_used_under(root, value.resolved()):
        raise Unsupported("the uses of a value that the matched ops neither give nor take have no model")
    return FALSE


def _constant_value(op: Operation) -> Any:
    """Of a `ConstantIntOp` or a `ConstantIndexOp`."""
    if op.name != "arith.constant" or not op.value.is_integer:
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


def _is_of_values(given: Any) -> bool:
    listed = given if isinstance(given, list) else [given]
    return all(isinstance(each, Value | Operation) for each in listed)


def _is_of_types(given: Any) -> bool:
    return isinstance(given[0] if isinstance(given, list) and given else given, Type)


def _listed(given: Any) -> list[Any]:
    return given if isinstance(given, list) else [given]


def create(names: tuple[str, ...], _builder: Rewriter, _location: Opaque, *arguments: Any) -> Operation:
    """With a builder that takes the op's parts in the order of ODS. Its result types may stand anywhere."""
    if (cls := op_of_class(names[0])) is None:
        raise Unsupported(f"{names[0]} has no model")
    if overloads.is_declared(builder := f"{unqualified(names[0])}::build"):
        return ops.build(cls, [], {"value": overloads.call(builder, arguments)}, None)
    schema, no_model = cls.schema(), Unsupported(f"this builder of {cls.name} has no model")
    types = [each for given in filter(_is_of_types, arguments) for each in _listed(given)]
    groups = [_listed(given) for given in filter(_is_of_values, arguments)]
    groups += [[] for part in schema.operands[len(groups) :] if part.arity is not Arity.ONE]
    if (
        len(groups) != len(schema.operands)
        or grouped(schema.operands, list(chain(*groups)), list(map(len, groups))) is None
    ):
        raise no_model
    attributes, free = {}, iter(schema.attributes.values())
    for given in (each for each in arguments if not _is_of_types(each) and not _is_of_values(each)):
        part = next((part for part in free if given is None or as_held(part.type, given) is not None), None)
        if part is None:
            raise no_model
        attributes[part.name] = given
    lacks_region = any(cls.ods.covering[name].default() is REQUIRED for name in schema.regions)
    if lacks_region or any(not part.is_optional and name not in attributes for name, part in schema.attributes.items()):
        raise no_model
    return ops.build(cls, groups, attributes, types or None)


def _returned(op: Operation, part: AttributeSchema) -> Any:
    held = ops.held_attribute(op, part.name)
    returned = None if held is None else as_returned(part.type, held)
    return (
        Maybe(returned) if part.is_optional and part.default is None and part.type.sort is not Sort.UNIT else returned
    )


def getters(op: Operation) -> dict[str, Callable[[], Any]]:
    """The methods that ODS generates for its parts, such as `getLhs` and `getPredicateAttr`."""

    def operand(number: int) -> Any:
        return ops.in_arity(schema.operands[number], ops.operand_group(op, number))

    def result(number: int) -> Any:
        return ops.in_arity(schema.results[number], ops.result_groups(op)[number])

    schema, found = ops.schema_of(op), dict[str, Callable[[], Any]]()
    found |= {getter_name(part.name): partial(result, number) for number, part in enumerate(schema.results)}
    found |= {getter_name(part.name): partial(operand, number) for number, part in enumerate(schema.operands)}
    for name, part in schema.attributes.items():
        found[getter_name(name)] = partial(_returned, op, part)
        found[f"{getter_name(name)}Attr"] = partial(ops.read_attribute, op, name)
    return found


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

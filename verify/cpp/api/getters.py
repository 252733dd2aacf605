"""The methods that ODS generates for the parts of an op, such as `getLhs`, `getPredicateAttr` and `setPredicate`."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from verify.base.errors import Unsupported
from verify.cpp.api import ops
from verify.cpp.api.attribute_views import as_attribute, as_held, as_returned
from verify.cpp.api.conversions import type_of
from verify.cpp.api.edits import edits
from verify.cpp.api.ir_handles import Adaptor, OpOperand, Region
from verify.cpp.api.operands import group_of, group_slots, set_sizes, values_in
from verify.cpp.values.cpp_types import ATTRIBUTE, AUTO, VALUE
from verify.cpp.values.machine import Computed, loaded, machine
from verify.cpp.values.merging import nullable
from verify.cpp.values.objects import Maybe
from verify.cpp.values.vectors import Run, Vector
from verify.definition.fields import AttributeField, MixedList
from verify.definition.op import op_definition
from verify.ir.attributes import Attribute
from verify.ir.schema import Arity, AttributeSchema, OpSchema, Sort, getter_name
from verify.ir.ssa import Operation, Value
from verify.smt.terms.values import Bool

Method = Callable[..., Any]


class Constants(dict[object, Value]):
    """The value that each constant came from, by the function that gives its elements."""


def constant_of(value: Value) -> Any:
    """Null where it is no constant."""
    attribute: Attribute = value.attribute
    machine().extension(Constants)[attribute.lane] = value
    return nullable(value.is_constant, attribute)


def _operand(group: int, op: Operation) -> Any:
    if ops.schema_of(op).operands[group].arity is Arity.VARIADIC:
        return group_of(op, group)
    return next((value for _, value in group_slots(edits().current(op), group)), None)


def _mutable(group: int, op: Operation) -> Any:
    is_one = ops.schema_of(op).operands[group].arity is Arity.ONE
    return OpOperand(op, group, 0) if is_one else group_of(op, group, of_uses=True)


def _result(group: int, op: Operation) -> Any:
    edits().current(op)
    values, part = ops.result_groups(op)[group], ops.schema_of(op).results[group]
    return Vector.of(values, VALUE, is_view=True) if part.arity is Arity.VARIADIC else ops.in_arity(part, values)


def _returned(part: AttributeSchema, op: Operation) -> Any:
    held = ops.held_attribute(edits().current(op), part.name)
    returned = None if held is None else as_returned(part.type, held)
    if part.is_optional and part.default is None and part.type.sort is not Sort.UNIT:
        return Maybe(returned, AUTO if returned is None else type_of(returned))
    return returned


def _attribute(part: AttributeSchema, op: Operation) -> Any:
    return as_attribute(part.type, ops.held_attribute(edits().current(op), part.name))


def set_attribute(part: AttributeSchema, op: Operation, given: Any) -> None:
    field, given = op_definition(type(op)).ods.covering[part.name], loaded(given)
    given = (given.read() if given.is_present else None) if isinstance(given, Maybe) else given
    held = None if given is None else as_held(part.type, given)
    if isinstance(field, MixedList) and held is not None:
        group = [each.name for each in ops.schema_of(op).operands].index(field.covers[0])
        return set_sizes(op, field, held, values_in(op, group))
    if not isinstance(field, AttributeField) or (held is None and (given is not None or not part.is_optional)):
        raise Unsupported(f"setting the {part.name} of {op.name} to this has no model")
    return edits().change(op, **{field.name: field.default() if held is None else held})


def region_of(name: str, op: Operation) -> Region:
    field = op_definition(type(op)).ods.covering[name].name
    return Region(op.name.partition(".")[0], edits().current(op).fields[field], op, field)


@cache
def _methods(schema_id: int, holder: Callable[[], OpSchema]) -> dict[str, Method]:
    schema, found = holder(), dict[str, Method]()
    found |= {getter_name(part.name): partial(_result, number) for number, part in enumerate(schema.results)}
    for number, part in enumerate(schema.operands):
        found[getter_name(part.name)] = partial(_operand, number)
        found[f"{getter_name(part.name)}Mutable"] = partial(_mutable, number)
    for name, each in schema.attributes.items():
        getter = getter_name(name)
        found |= {getter: partial(_returned, each), f"{getter}Attr": partial(_attribute, each)}
        found |= dict.fromkeys((f"set{getter[3:]}", f"set{getter[3:]}Attr"), partial(set_attribute, each))
        found[f"{getter}AttrName"] = partial(lambda own, *_: f'"{own}"', name)
    return found | {getter_name(name): partial(region_of, name) for name in schema.regions}


def generated_methods(op: Operation) -> dict[str, Method]:
    """Each takes the op first."""
    cls = op_definition(type(op))
    found = _methods(id(cls.schema()), cls.schema)
    aliases = {getter_name(alias): found[getter_name(name)] for alias, name in cls.aliases().items()}
    return found | aliases if aliases else found


def _constants_in(op: Operation, group: int) -> Vector:
    """The fold is given them before it runs, so they are read from the op as it was."""
    if (values := group_of(op, group)).head is not None and (head := values.head):
        return Vector(ATTRIBUTE, head=Run(head.length, lambda index: constant_of(head.item(index))), is_view=True)
    slots: list[tuple[Bool, Any]] = group_slots(op, group)
    lazy = tuple((there, Computed(partial(constant_of, value))) for there, value in slots if there.is_possible)
    return Vector(ATTRIBUTE, lazy, is_view=True)


def call_adaptor(adaptor: Adaptor, name: str) -> Any:
    op = adaptor.op
    operands = ops.schema_of(op).operands
    if name == "getOperands":
        groups = [_constants_in(op, number) for number in range(len(operands))]
        return (
            groups[0] if len(groups) == 1 else Vector(ATTRIBUTE, sum((each.slots for each in groups), ()), is_view=True)
        )
    for number, part in enumerate(operands):
        if getter_name(part.name) == name:
            group = _constants_in(op, number)
            return group if part.arity is Arity.VARIADIC else next((loaded(each) for _, each in group.slots), None)
    if name not in generated_methods(op):
        raise Unsupported(f"{name} of an adaptor has no model")
    return generated_methods(op)[name](op)

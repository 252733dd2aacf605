"""The builders that ODS generates, and making an op of what a builder has collected."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from attrs import evolve

from verify.base.errors import Unsupported
from verify.base.faults import expect
from verify.base.int64 import is_dynamic
from verify.base.small_vector import SmallVector
from verify.cpp.api import ops
from verify.cpp.api.attribute_views import as_held, entries_of
from verify.cpp.api.classes import seen_as
from verify.cpp.api.conversions import Rank, conversion, converted
from verify.cpp.api.edits import edits
from verify.cpp.api.ir_handles import OperationState, Region
from verify.cpp.values.conditions import commit, holds, is_sure, relative
from verify.cpp.values.cpp_types import TYPE, VALUE, Category, CppType, vector_of
from verify.cpp.values.machine import Reference, loaded
from verify.cpp.values.merging import not_null, presence, settled
from verify.cpp.values.objects import Braces, Struct
from verify.cpp.values.vectors import Vector, owned
from verify.definition.fields import REQUIRED, MixedList, Parts
from verify.definition.op import Op
from verify.ir.mixed import Mixed
from verify.ir.schema import SEGMENT_SIZES, Arity, AttributeSchema, ValueSchema, grouped
from verify.ir.ssa import Block, Operation, Value
from verify.smt.terms.values import TRUE, all_of, is_concrete
from verify.symbolic.operand_range import OperandRange, UnknownRange

VALUE_RANGE = CppType(Category.VIEW, "ValueRange", (VALUE,))
TYPE_RANGE = CppType(Category.VIEW, "TypeRange", (TYPE,))
NAMED_ATTRIBUTE = CppType(Category.TUPLE, "NamedAttribute")


def types_in(given: Any) -> list[Any]:
    listed = converted(given, TYPE_RANGE).listed() if loaded(given) is not None else [None]
    return [seen_as("Type", not_null(each, "a result's type must not be null")) for each in listed]


class ResultTypes(Reference):
    """The field `types` of an `OperationState`."""

    __slots__ = ("_state",)
    type = vector_of(TYPE)

    def __init__(self, state: OperationState) -> None:
        self._state = state

    def get(self) -> Vector:
        return Vector.of(self._state.types, TYPE)

    def set(self, value: Vector) -> None:
        commit(self._state.exists)
        self._state.types = types_in(value)


def add_attributes(state: OperationState, named: Any) -> None:
    commit(state.exists)
    for each in converted(named, CppType(Category.VIEW, "ArrayRef", (NAMED_ATTRIBUTE,))).listed():
        add_attribute(state, *map(loaded, each.fields.values()))


def add_attribute(state: OperationState, name: Any, attribute: Any) -> None:
    commit(state.exists)
    if not isinstance(name, str):
        raise Unsupported("the name of an attribute must be known")
    state.attributes[name.strip('"')] = attribute


def _is_empty(given: Any) -> bool:
    return (isinstance(given, Braces) and not given.items) or (
        isinstance(given, Vector) and not given.own and not given.head
    )


def _is_of_types(given: Any) -> bool:
    handle = presence(given)[1]
    if isinstance(handle, Vector):
        return handle.item_type.category is Category.TYPE
    first = loaded(handle.items[0]) if isinstance(handle, Braces) and handle.items else handle
    return first is not None and not isinstance(first, Braces) and conversion(first, TYPE) is not None


def _is_of_named_attributes(given: Any) -> bool:
    if isinstance(given, Vector):
        return given.item_type == NAMED_ATTRIBUTE
    return _is_empty(given) or (isinstance(given, Struct) and given.type == NAMED_ATTRIBUTE)


def operands_in(given: Any) -> Vector:
    """A copy, since the variable that has them may be gone when the op is made."""
    values: Vector = converted(given, VALUE_RANGE)
    return values if values.is_open else owned(values, lambda value: value, VALUE)


def _as_group(part: ValueSchema, given: Any) -> Vector | None:
    if part.arity is Arity.VARIADIC:
        found = None if given is None else conversion(given, VALUE_RANGE)
        return None if found is None else operands_in(given)
    if (found := conversion(given, VALUE)) is None:
        return None
    value = found.make() if part.arity is Arity.ONE else settled(found.make())
    return Vector.of([value] * (part.arity is Arity.ONE or value is not None), VALUE)


def _takes(part: AttributeSchema, given: Any) -> bool:
    handle = presence(given)[1]
    if handle is None or (isinstance(handle, Braces) and not handle.items):
        return True
    is_attribute = (found := conversion(handle, CppType(Category.ATTRIBUTE, "Attribute"))) and found.rank < Rank.USER
    return bool(is_attribute) or as_held(part.type, handle) is not None


def _copied(given: Any) -> Any:
    """A view's items, since the vector that has them may be gone when the op is made."""
    is_view = isinstance(given, Vector) and given.is_view and not given.is_open
    return owned(given, lambda item: item, given.item_type) if is_view else given


def _by_parts(cls: type[Op], arguments: Sequence[Any]) -> tuple[list[Vector], dict[str, Any]] | None:
    """With an argument for each operand and attribute, in the order of ODS. The last may be left out."""
    parts, groups, attributes = cls.schema().arguments, [], {}
    if len(arguments) > len(parts):
        return None
    for part, given in zip(parts, arguments, strict=False):
        if isinstance(part, AttributeSchema):
            if not _takes(part, given):
                return None
            is_left_out = isinstance(given, Braces) and not given.items and part.is_optional
            attributes[part.name] = None if is_left_out else _copied(given)
        elif (group := _as_group(part, given)) is None:
            return None
        else:
            groups.append(group)
    for part in parts[len(arguments) :]:
        if not part.is_optional if isinstance(part, AttributeSchema) else part.arity is Arity.ONE:
            return None
        groups += [Vector(VALUE)] * isinstance(part, ValueSchema)
    return groups, attributes


def build_by_default(state: OperationState, arguments: Sequence[Any]) -> bool:
    """Whether one of the generated builders takes the arguments. The result types may stand anywhere among them."""
    cls, values = state.definition, [loaded(each) for each in arguments]
    types, rest = [each for each in values if _is_of_types(each)], [each for each in values if not _is_of_types(each)]
    if not types and rest and _is_empty(rest[0]) and not cls.schema().results:
        types, rest = [Vector(TYPE)], rest[1:]
    found, named = _by_parts(cls, rest), None
    if found is None and len(rest) > 1 and _is_of_named_attributes(rest[-1]):
        *rest, named = rest
        found = _by_parts(cls, rest)
    if found is None and len(rest) == 1 and rest[0] is not None and conversion(rest[0], VALUE_RANGE):
        found = [operands_in(rest[0])], {}
    can_infer = state.inference is not None or not cls.takes_its_types() or cls.is_constant_like
    if found is None or not (types or not cls.schema().results or can_infer):
        return False
    commit(state.exists)
    state.types += [each for given in types for each in types_in(given)]
    state.infers_types = not types and bool(cls.schema().results)
    state.operands += found[0]
    state.attributes |= found[1]
    state.regions += [Region(cls.name.partition(".")[0]) for _ in cls.schema().regions]
    if named is not None:
        add_attributes(state, named)
    return True


def _operand(given: Any) -> Value:
    value: Value = not_null(loaded(given), "a value must not be null")
    edits().require_alive(value)
    return value


def _aligned(statics: Any, values: Vector) -> SmallVector[Mixed] | None:
    """A list of sizes whose values have a slot beside each literal, so that none need be counted.

    An entry that gets no value here counts as a literal, and the op's verifier then asks that it is one.
    """
    if statics is None or is_concrete():
        return None
    entries, slots = [], [(relative(there), item) for there, item in values.slots if relative(there).is_possible]
    for static in statics:
        if slots and is_sure(slots[0][0].implies(is_dynamic(static))):
            there, item = slots.pop(0)
            entries.append(Mixed(~there, static, presence(loaded(item))[1]))
            if not is_sure(there.implies(presence(loaded(item))[0])):
                return None
        else:
            entries.append(Mixed(TRUE, static, None))
    return None if slots else SmallVector(entries)


def _values(group: Vector) -> Any:
    if (
        group.is_open
        and not group.own
        and isinstance(owner := getattr(group.head and group.head.item, "__self__", None), UnknownRange)
    ):
        return owner
    size, values = group.packed()
    if size.is_constant:
        return list(map(_operand, values))
    checked = group.mapped(_operand, VALUE)
    return SmallVector.prefix(*checked.packed())


def _groups(state: OperationState) -> list[Vector]:
    parts = state.definition.schema().operands
    if (stated := state.attributes.get(SEGMENT_SIZES)) is not None:
        sizes = [each.value for each in entries_of(loaded(stated)).listed()]
        is_as_added = all_of(size == group.size for size, group in zip(sizes, state.operands, strict=False))
        if len(sizes) != len(state.operands) or not holds(is_as_added):
            raise Unsupported("segment sizes have a model only if each segment was added by a call of its own")
    if len(state.operands) == len(parts):
        pairs = zip(parts, state.operands, strict=True)
        if all(part.arity is Arity.VARIADIC or len(group.slots) <= 1 for part, group in pairs):
            return state.operands
    flat = [value for group in state.operands for value in group.listed()]
    if state.definition.schema().has_segment_sizes or (shared := grouped(parts, flat)) is None:
        raise Unsupported(f"these operands of a new {state.definition.name} have no model")
    return [Vector.of(each, VALUE) for each in shared]


def created(state: OperationState) -> Operation:
    """Inserts the op."""
    cls: type[Op] = state.definition
    schema = cls.schema()
    ignored = (*cls.ignored, SEGMENT_SIZES)
    held = ops.held_attributes(cls, {n: each for n, each in state.attributes.items() if n not in ignored})
    ops.require_attributes(cls, held, state.infers_types)
    if not state.infers_types and grouped(schema.results, state.types) is None:
        expect(False, f"{cls.name} needs {len(schema.results)} results")
    operands, ready = {}, dict[str, Any]()
    for part, group in zip(schema.operands, _groups(state), strict=True):
        field = cls.ods.covering[part.name]
        if isinstance(field, MixedList) and (entries := _aligned(held.get(field.covers[1]), group)) is not None:
            ready[field.name] = entries
        elif isinstance(values := _values(group), OperandRange):
            ready[field.name] = values
        else:
            operands[part.name] = values
    regions = {}
    for name, region in zip(schema.regions, [*state.regions, *[None] * len(schema.regions)], strict=False):
        if region and region.block is not None:
            regions[name] = region.block
        elif cls.ods.covering[name].default() is REQUIRED:
            regions[name] = Block([], [], [])
    parts = Parts(schema, state.types, operands, held, regions)
    if state.infers_types and state.inference is not None:
        types = state.inference(cls.read(parts, ready=ready))
        return edits().insert(cls.read(evolve(parts, result_types=types), ready=ready))
    return edits().insert(cls.read(parts, state.infers_types, ready))

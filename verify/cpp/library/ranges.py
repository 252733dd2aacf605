"""The adaptors of ranges, such as `zip` and `enumerate`. Each is a view, whose items refer to those of its ranges."""

from __future__ import annotations

from functools import partial
from typing import Any

from attrs import evolve

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.cpp.api.attribute_views import entries_of
from verify.cpp.api.classes import cast
from verify.cpp.api.conversions import converted, item_type_of
from verify.cpp.api.ir_handles import Body
from verify.cpp.api.overloads import Operand, call, changed, declare
from verify.cpp.library.dense import own_values
from verify.cpp.library.ir import Users, users_of
from verify.cpp.library.regions import operations_in
from verify.cpp.library.vectors import between, counted
from verify.cpp.values.conditions import insist, relative, with_known_ranks
from verify.cpp.values.cpp_types import AUTO, TUPLE, CppType, integer_type, view_of
from verify.cpp.values.integers import UINT64, Integer
from verify.cpp.values.machine import Computed, loaded
from verify.cpp.values.merging import not_null
from verify.cpp.values.objects import Braces, Function, Stored, Struct, member_of
from verify.cpp.values.vectors import Cursor, Run, Vector, owned, viewed
from verify.ir.attributes import Attribute
from verify.smt.terms.values import Int, all_of, integer


def range_of(operand: Any) -> Vector:
    """What a range-based `for` goes through."""
    match value := not_null(loaded(operand)):
        case Vector():
            return viewed(operand) if value is loaded(operand) else value
        case Stored():
            return entries_of(value)
        case Users():
            return users_of(value)
        case Body():
            return operations_in(value)
        case Attribute():
            return own_values(value)
        case Braces():
            listed: Vector = converted(value, view_of(AUTO))
            return listed
    raise Unsupported("this range has no model")


def _zip(is_equal: bool, *operands: Any) -> Vector:
    first, *others = ranges = list(map(range_of, operands))
    size = first.size
    for each in others:
        if is_equal:
            require(each.size == size, "zip_equal needs equal sizes", latent=True)
        else:
            size = size.min(each.size)

    def row(index: Int) -> Struct:
        return Struct.tuple_of(*(each.at(index, is_checked=False) for each in ranges))

    if all(each.is_open for each in ranges):
        return Vector(TUPLE, head=Run(size, row), is_view=True)
    # The positions of a range with gaps are not known, so the one that has none leads.
    bounds = [len(each.slots) for each in ranges if not each.is_open]
    size = with_known_ranks(size)
    rows = ((relative(size > n), integer(n)) for n in range(min(bounds)))
    return Vector(TUPLE, tuple((there, row(index)) for there, index in rows if there.is_possible), is_view=True)


def _zip_first(first: Any, *others: Any) -> Vector:
    size = range_of(first).size
    insist(all_of(size <= range_of(each).size for each in others), "zip_first needs the first to be the shortest")
    return _zip(False, first, *others)


def _enumerate(*operands: Any) -> Vector:
    items = range_of(operands[0]) if len(operands) == 1 else _zip(True, *operands)

    def row(index: Int, item: Any) -> Struct:
        return Struct.tuple_of(Integer(index, UINT64), *([item] if len(operands) == 1 else item.fields.values()))

    if items.is_open and not items.own and (head := items.head):
        return Vector(TUPLE, head=Run(head.length, lambda index: row(index, head.item(index))), is_view=True)
    numbered = zip(items.slots, items.positions, strict=False)
    return Vector(TUPLE, tuple((there, row(index, item)) for (there, item), index in numbered), is_view=True)


def _lazily_mapped(operand: Any, change: Any) -> Vector:
    items = range_of(operand)
    if items.is_open and not items.own and (head := items.head):
        return Vector(head=Run(head.length, lambda index: Computed(partial(change, head.item(index)))), is_view=True)
    return Vector(own=tuple((there, Computed(partial(change, item))) for there, item in items.slots), is_view=True)


def _to_vector(wanted: tuple[Any, ...], operand: Any) -> Vector:
    items = range_of(operand)
    item = wanted[0] if wanted and isinstance(wanted[0], CppType) else items.item_type
    if items.is_open and item is AUTO:
        raise Unsupported("a vector of any number of items that are worked out has no model; a loop has")
    made = owned(items, partial(converted, target=item), item)
    return Vector(item_type_of(made), made.own, made.head)


def _sequence(wanted: tuple[CppType, ...], *ends: Integer) -> Vector:
    kind = wanted[0].definition if wanted else ends[-1].kind
    start, end = (each.to(kind).value for each in (Integer(integer(0), kind), *ends)[-2:])
    require(start <= end, "llvm::seq needs an end that is not before its start", lambda: end, latent=True)
    return viewed(counted((end - start).max(0), lambda index: Integer(start + index, kind), integer_type(kind)))


def _inclusive_sequence(wanted: tuple[CppType, ...], first: Integer, last: Integer) -> Vector:
    kind = wanted[0].definition if wanted else last.kind
    start, end = first.to(kind).value, last.to(kind).value
    require(start <= end, "llvm::seq_inclusive needs an end that is not before its start", lambda: end, latent=True)
    return viewed(counted((end - start + 1).max(0), lambda index: Integer(start + index, kind), integer_type(kind)))


def _reverse(operand: Any) -> Vector:
    items = range_of(operand)
    return Vector(items.item_type, items.slots[::-1], is_view=True)


def _from_the_end(is_past_the_first: bool, operand: Any) -> Cursor:
    items = _reverse(operand)
    return Cursor(items, items.size if is_past_the_first else integer(0))


def _joined(wanted: tuple[CppType, ...], *operands: Any) -> Vector:
    return Vector(wanted[0], tuple(slot for each in operands for slot in range_of(each).slots), is_view=True)


def _only_item(operand: Any) -> Any:
    items = range_of(operand)
    insist(items.size == 1, "getSingleElement needs a range of one item", latent=True)
    return items.at(integer(0))


def _as_range(wanted: tuple[CppType, ...], array: Stored) -> Vector:
    return _lazily_mapped(array, lambda item: cast(wanted[0], loaded(item)))


def _as_value_range(wanted: tuple[CppType, ...], array: Stored) -> Vector:
    values = _as_range(wanted, array).mapped(lambda item: call(".getValue", [loaded(item)]), AUTO, is_view=True)
    return evolve(values, item_type=wanted[1]) if len(wanted) > 1 else values


declare(Operand, ...)({"zip": partial(_zip, False), "zip_equal": partial(_zip, True), "enumerate": _enumerate})
declare(Operand, ...)({"zip_first": _zip_first})
declare(Operand)(
    {
        "to_vector .vec": partial(_to_vector, ()),
        "reverse": _reverse,
        ".rbegin": partial(_from_the_end, False),
        ".rend": partial(_from_the_end, True),
        "getSingleElement": _only_item,
        "hasSingleElement": lambda operand: range_of(operand).size == 1,
        "size": lambda operand: Integer(range_of(operand).size),
    }
)
declare(tuple, Operand, ...)({"concat<>": _joined})
declare(tuple, Operand)({"to_vector<> to_vector_of<>": _to_vector})
declare(Operand, Function)(
    {
        "map_range": lambda operand, function: _lazily_mapped(operand, function.call),
        "map_to_vector": lambda operand, function: _to_vector((), _lazily_mapped(operand, function.call)),
    }
)
declare(tuple, Operand, Function)(
    {"map_to_vector<>": lambda _, operand, function: _to_vector((), _lazily_mapped(operand, function.call))}
)
declare(Cursor, Cursor)(
    {"make_range": between, "distance": lambda first, last: Integer(last.position - first.position)}
)
declare(Integer)({"seq": partial(_sequence, ())})
declare(Integer, Integer)({"seq": partial(_sequence, ()), "seq_inclusive": partial(_inclusive_sequence, ())})
declare(tuple, Integer)({"seq<>": _sequence})
declare(tuple, Integer, Integer)({"seq<>": _sequence, "seq_inclusive<>": _inclusive_sequence})
declare(tuple, Stored)({".getAsRange<>": _as_range, ".getAsValueRange<>": _as_value_range})
declare(changed(Struct))(
    {".index .getName": partial(member_of, name=0), ".value .getValue": partial(member_of, name=1)}
)

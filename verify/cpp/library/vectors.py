"""The methods and constructors of `SmallVector` and `ArrayRef`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from verify.base.faults import require
from verify.cpp.api.conversions import OP_OPERAND, converted, default_value, item_type_of
from verify.cpp.api.operands import Group
from verify.cpp.api.overloads import Range, call, changed, declare
from verify.cpp.values.conditions import insist, relative, with_known_ranks
from verify.cpp.values.cpp_types import Category, CppType
from verify.cpp.values.integers import UINT64, UNSIGNED, Integer
from verify.cpp.values.machine import Reference, loaded
from verify.cpp.values.merging import chosen
from verify.cpp.values.objects import Braces
from verify.cpp.values.vectors import Cursor, Item, Run, Vector, item_of, owned, viewed, without_last
from verify.smt.terms.dag import EXPANSION_LIMIT
from verify.smt.terms.values import TRUE, Int, integer

_NOT_NEGATIVE = "the size of a vector must not be negative"


def _size(count: Integer) -> Int:
    return count.to(UINT64).value


def _length(vector: Vector) -> Integer:
    """A `MutableOperandRange` counts in `unsigned`."""
    is_mutable_group = isinstance(vector, Group) and vector.item_type == OP_OPERAND
    return Integer(vector.size, UNSIGNED if is_mutable_group else UINT64)


def between(first: Cursor, last: Cursor) -> Vector:
    claim = "an iterator must be within its range"
    require(
        (first.position >= 0) & (first.position <= last.position) & (last.position <= first.range.size),
        claim,
        latent=True,
    )
    if first.position.term is integer(0).term and last.position.term is first.range.size.term:
        return first.range
    return first.range.window(first.position, last.position - first.position)


def _copy(items: Vector, item: CppType) -> Vector:
    return owned(items, lambda each: converted(each, item), item)


def counted(count: Int, item: Callable[[Int], Any], item_type: CppType) -> Vector:
    """That many items. It has a slot for each that it may have, unless that is no small number."""
    count = with_known_ranks(count)
    if count.term.high > EXPANSION_LIMIT and not count.is_constant:
        return Vector(item_type, head=Run(count, item))
    length = Run(integer(int(count.term.high)), item).fixed_length() if count.term.high > 0 else 0
    return Vector(item_type, tuple((count > n, item(integer(n))) for n in range(length)))


def _filled(item_type: CppType, count: Integer, *item: Any) -> Vector:
    require(count.value >= 0, _NOT_NEGATIVE)
    value = converted(item[0], item_type) if item else default_value(item_type)
    return counted(count.value.max(0), lambda _: value, item_type)


def _extended(own: Reference, more: Vector) -> None:
    vector: Vector = own.get()
    more = _copy(more, item_type_of(vector))
    is_empty = not vector.own and vector.head is None
    own.set(more if is_empty and more.is_open else vector.appended(more.slots))


def _push(own: Reference, *given: Any) -> Any:
    vector: Vector = own.get()
    item = item_type_of(vector)
    if len(given) == 1:
        value = converted(given[0], item)
    else:
        value = (
            call("SmallVector::SmallVector", [item, *given])
            if given and item.category is Category.VECTOR
            else converted(Braces(given), item)
        )
    own.set(own.get().appended([(TRUE, value)]))
    return Item(own, len(vector.own), item) if vector.head is None else None


def _subscript(owner: Reference, index: Integer) -> Any:
    return item_of(owner, index.int64.value)


def _back(owner: Any) -> Any:
    vector: Vector = loaded(owner)
    if vector.own and relative(vector.own[-1][0]).term is TRUE.term and not vector.head:
        return chosen(viewed(owner).slots[-1][1])
    return item_of(owner, vector.size - 1)


def _pop(own: Reference) -> Any:
    last = loaded(_back(own))
    own.set(without_last(own.get()))
    return last


def _resize(own: Reference, count: Integer, *item: Any) -> None:
    vector: Vector = own.get()
    insist(count.value >= 0, _NOT_NEGATIVE)
    kept = _copy(vector.window(integer(0), _size(count).min(vector.size)), vector.item_type)
    own.set(kept)
    _extended(own, _filled(vector.item_type, Integer((_size(count) - vector.size).max(0)), *item))


def _truncate(own: Reference, count: Integer) -> None:
    vector: Vector = own.get()
    require(_size(count) <= vector.size, "truncate must not make a vector longer", latent=True)
    own.set(_copy(vector.window(integer(0), _size(count)), vector.item_type))


def _spliced(own: Reference, at: Cursor, removed: Int, added: Vector) -> Cursor:
    vector: Vector = own.get()
    is_within = (at.position >= 0) & (removed >= 0) & (at.position + removed <= vector.size)
    require(is_within, "an iterator must be within its range", latent=True)
    rest = at.position + removed
    parts = (vector.window(integer(0), at.position), added, vector.window(rest, vector.size - rest))
    own.set(Vector(vector.item_type, tuple(slot for part in parts for slot in _copy(part, vector.item_type).slots)))
    return Cursor(viewed(own), at.position)


def _slice(vector: Vector, start: Int, size: Int, name: str = "slice") -> Vector:
    require(start + size <= vector.size, f"{name} needs enough items", latent=True)
    return vector.window(start, size)


def _dropped(is_front: bool, vector: Vector, count: Integer | None = None) -> Vector:
    number = integer(1) if count is None else _size(count)
    require(number <= vector.size, f"drop_{'front' if is_front else 'back'} needs enough items", latent=True)
    return vector.window(number if is_front else integer(0), vector.size - number)


def _taken(is_front: bool, vector: Vector, count: Integer | None = None) -> Vector:
    """It clamps."""
    number = (integer(1) if count is None else _size(count)).min(vector.size)
    return vector.window(integer(0) if is_front else vector.size - number, number)


def _from_iterators(own: CppType, first: Cursor, last: Cursor) -> Vector:
    items = between(first, last)
    return _copy(items, own.item if own.arguments else item_type_of(items))


_WINDOWS = {
    ".drop_front drop_begin": partial(_dropped, True),
    ".drop_back drop_end": partial(_dropped, False),
    ".take_front": partial(_taken, True),
    ".take_back": partial(_taken, False),
}

declare(Vector)({".size": _length, ".empty": lambda vector: vector.size == 0})
declare(Range)(
    {
        **_WINDOWS,
        ".begin": lambda vector: Cursor(vector, integer(0)),
        ".end": lambda vector: Cursor(vector, vector.size),
    }
)
declare(Range, Integer)({**_WINDOWS, ".slice": partial(_dropped, True)})
declare(Range, Integer, Integer)({".slice": lambda vector, start, size: _slice(vector, _size(start), _size(size))})
declare(changed(Vector))(
    {
        ".front": lambda own: item_of(own, integer(0)),
        ".back": _back,
        ".pop_back .pop_back_val": _pop,
        ".clear": lambda own: own.set(Vector(own.get().item_type)),
    }
)
declare(changed(Vector), Integer)(
    {
        "[] .at": _subscript,
        ".reserve": lambda *_: None,
        ".resize": _resize,
        ".truncate": _truncate,
    }
)
declare(changed(Vector), Cursor)({".erase": lambda own, at: _spliced(own, at, integer(1), Vector())})
declare(changed(Vector), Cursor, Cursor)(
    {
        ".append": lambda own, first, last: _extended(own, between(first, last)),
        ".assign": lambda own, first, last: own.set(_copy(between(first, last), own.get().item_type)),
        ".erase": lambda own, first, last: _spliced(own, first, last.position - first.position, Vector()),
    }
)
declare(changed(Vector), Cursor, Cursor, Cursor)(
    {".insert": lambda own, at, first, last: _spliced(own, at, integer(0), between(first, last))}
)
declare(changed(Vector), Cursor, object)(
    {".insert": lambda own, at, item: _spliced(own, at, integer(0), Vector.of([item]))}
)
declare(changed(Vector), Integer, object)(
    {
        ".resize": _resize,
        ".append": lambda own, n, item: _extended(own, _filled(own.get().item_type, n, item)),
        ".assign": lambda own, n, item: own.set(_filled(own.get().item_type, n, item)),
    }
)
declare(changed(Vector), Range)({".append append_range": _extended})
declare(changed(Vector), ...)({".push_back .emplace_back": _push})
declare(Cursor, Integer)({"[]": lambda cursor, index: cursor.range.at(cursor.position + index.int64.value)})
declare(CppType, Cursor, Cursor)({"SmallVector::SmallVector": _from_iterators})
declare(CppType, Integer)({"SmallVector::SmallVector": lambda own, count: _filled(own.item, count)})
declare(CppType, Integer, object)({"SmallVector::SmallVector": lambda own, count, item: _filled(own.item, count, item)})

"""Vectors and ranges.

One is a row of slots, each with the condition under which it holds an item. So a `push_back` under a condition adds one
slot, and a loop over the result needs no fork. Before the slots may come a run of items whose number is unknown.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import accumulate, zip_longest
from typing import Any

from attrs import evolve, frozen

from verify.base.context import ir_context
from verify.base.errors import Inconclusive
from verify.base.faults import require
from verify.cpp.values.conditions import Dead, insist, relative
from verify.cpp.values.cpp_types import AUTO, Category, CppType
from verify.cpp.values.flow import choose
from verify.cpp.values.machine import Cell, Computed, OneOf, ReadOnly, Reference, loaded
from verify.cpp.values.merging import Choice, chosen, either, merged
from verify.smt.terms.dag import EXPANSION_LIMIT
from verify.smt.terms.paths import TooLarge
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, integer, is_concrete, ite, unconditionally

MAX_ITEMS = 4096
IN_BOUNDS = "a list index must be below the size"

Slot = tuple[Bool, Any]


@frozen(eq=False)
class Run:
    """Items that are made when they are asked for: the sizes of a shape, or the elements of a constant."""

    length: Int
    item: Callable[[Int], Any]
    is_shape: bool = False
    """Its length is a rank, which may be bounded. That of any other run may not."""

    def fixed_length(self) -> int:
        """Forks on it."""
        length = self.length.simplified()
        if self.is_shape:
            with unconditionally():
                ir_context().bound_rank(length)
        elif length.is_constant and length.term.high > MAX_ITEMS and is_concrete():
            raise TooLarge
        elif length.term.high > (MAX_ITEMS if length.is_constant else EXPANSION_LIMIT):
            raise Inconclusive("a list of any length has a model only in a loop that takes its items one by one")
        return length.concrete()


@frozen(eq=False, slots=False)
class Vector:
    """It never changes. The slots of a view hold references to those of its owner."""

    item_type: CppType = AUTO
    own: tuple[Slot, ...] = ()
    head: Run | None = None
    is_view: bool = False

    @staticmethod
    def of(items: Iterable[Any], item_type: CppType = AUTO, is_view: bool = False) -> Vector:
        return Vector(item_type, tuple((TRUE, item) for item in items), is_view=is_view)

    @property
    def is_open(self) -> bool:
        """Whether it may have any number of items, even once ranks are bounded."""
        return self.head is not None and not self.head.is_shape

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        """Forks on the length of its run."""
        if (head := self.head) is None:
            return self.own
        return (*((TRUE, head.item(integer(n))) for n in range(head.fixed_length())), *self.own)

    def with_slots(self, slots: Iterable[Slot]) -> Vector:
        return Vector(self.item_type, tuple(slot for slot in slots if slot[0].is_possible), is_view=self.is_view)

    @property
    def positions(self) -> list[Int]:
        return _positions(self.slots)

    @property
    def size(self) -> Int:
        own = _positions(self.own)[-1]
        return own if self.head is None else self.head.length.simplified() + own

    def at(self, index: Int, is_checked: bool = True, slot: Callable[[int], Any] | None = None) -> Any:
        """The item, or what `slot` gives for the number of its slot."""
        is_plain = self.item_type.category is Category.INTEGER or self.head is not None
        if self.head is not None and not self.own and slot is None:
            if is_checked:
                require(index.indexes(self.size), IN_BOUNDS, lambda: f"index {index} and size {self.size}", is_plain)
            return self.head.item(index)
        if self.is_open and (head := self.head) and slot is None:
            if is_checked:
                require(index.indexes(self.size), IN_BOUNDS, lambda: f"index {index} and size {self.size}", is_plain)
            rest, is_early = evolve(self, head=None), relative(index < head.length)
            later = partial(rest.at, index - head.length, is_checked=False)
            return ReadOnly(choose(is_early, lambda: loaded(head.item(index)), lambda: loaded(later())), self.item_type)
        slots, options = self.slots, []
        positions = _positions(slots)
        for number, (is_present, item) in enumerate(slots):
            if (is_hit := relative(is_present & (positions[number] == index))).is_possible:
                options.append((is_hit, item if slot is None else slot(number)))
                if is_hit.is_constant:
                    return chosen(options[-1][1])
        if is_checked:
            require(index.indexes(positions[-1]), IN_BOUNDS, lambda: f"index {index} and size {self.size}", is_plain)
        if not options:
            raise Dead
        return chosen(options[0][1]) if len(options) == 1 else OneOf(options, self.item_type)

    def window(self, start: Int, size: Int) -> Vector:
        if self.is_open and not self.own and (head := self.head):
            return Vector(self.item_type, head=Run(size, lambda index: head.item(start + index)), is_view=True)
        slots, size = self.slots, size.specialised()
        inside = ((at - start.specialised()).indexes(size) for at in _positions(slots))
        kept = ((relative(is_present & is_in), item) for (is_present, item), is_in in zip(slots, inside, strict=False))
        return evolve(self.with_slots(kept), is_view=True)

    def appended(self, slots: Iterable[Slot]) -> Vector:
        if len(own := (*self.own, *slots)) > MAX_ITEMS:
            raise TooLarge if is_concrete() else Inconclusive(f"a vector has at most {MAX_ITEMS} items")
        return Vector(self.item_type, own, self.head)

    def mapped(self, change: Callable[[Any], Any], item_type: CppType, is_view: bool = False) -> Vector:
        """`change` runs once for each item, if it is there. It gets the item as its slot holds it."""
        head = self.head
        if head is not None and self.is_open and not self.own and not head.length.is_constant:
            run = Run(head.length, lambda index: change(head.item(index)))
            return Vector(item_type, head=run, is_view=is_view)
        slots = []
        for is_present, item in self.slots:
            if (is_present := relative(is_present)).is_possible:
                made = choose(is_present, lambda: Vector.of([change(item)]), Vector)
                slots += [(is_present, each) for _, each in made.own]
        return Vector(item_type, tuple(slots), is_view=is_view)

    def listed(self) -> list[Any]:
        """Its values. Forks on which slots hold one."""
        return [loaded(item) for is_present, item in self.slots if relative(is_present)]

    def packed(self) -> tuple[Int, list[Any]]:
        """Its size, and the value at each position that it may have."""
        if all(relative(is_present).is_constant for is_present, _ in self.slots):
            return integer(len(values := self.listed())), values
        size, values = _positions(self.slots)[-1], []
        # The bound on the size may be higher than any input makes it.
        with suppress(Dead):
            for position in range(int(size.term.high)):
                values.append(loaded(self.at(integer(position), is_checked=False)))
        return size.min(len(values)), values

    def merge(self, condition: Bool, other: Vector) -> Vector:
        if self.head is not other.head or self.is_view != other.is_view:
            return self if condition else other
        slots = []
        for a, b in zip_longest(self.own, other.own):
            if a is None or b is None:
                slots.append((~condition & b[0], b[1]) if a is None else (condition & a[0], a[1]))
            else:
                slots.append(a if a is b else (ite(condition, a[0], b[0]), either(condition, a[1], b[1])))
        return Vector(
            other.item_type if self.item_type is AUTO else self.item_type, tuple(slots), self.head, self.is_view
        )


def _positions(slots: Sequence[Slot]) -> list[Int]:
    """That of each slot, and then the size. They are the very terms that a counter in a loop over the slots becomes."""
    return list(accumulate(slots, lambda n, slot: ite(relative(slot[0]), n + 1, n), initial=integer(0)))


class Item(Reference):
    """A slot of a vector that a variable owns. It keeps its position if the vector is later given other slots."""

    __slots__ = ("_first_slots", "_number", "_owner", "type")

    def __init__(self, owner: Reference, number: int, type_: CppType) -> None:
        self._owner, self._number, self.type = owner, number, type_
        self._first_slots: tuple[Slot, ...] = owner.get().slots

    def _moved(self, vector: Vector) -> Reference | None:
        """What now stands at its position, unless that is still the slot of its number."""
        first, slots, end = self._first_slots, vector.slots, self._number + 1
        if slots is first or [own.term for own, _ in slots[:end]] == [own.term for own, _ in first[:end]]:
            return None
        position = _positions(first)[self._number]
        found: Reference = vector.at(position, False, lambda number: Item(self._owner, number, self.type))
        return found

    def get(self) -> Any:
        moved = self._moved(vector := self._owner.get())
        return moved.get() if moved else chosen(vector.slots[self._number][1])

    def set(self, value: Any) -> None:
        if moved := self._moved(vector := self._owner.get()):
            return moved.set(value)
        slots = list(vector.slots)
        slots[self._number] = slots[self._number][0], value
        return self._owner.set(Vector(vector.item_type, tuple(slots)))

    @property
    def roots(self) -> tuple[Cell, ...]:
        return self._owner.roots


class _ItemOfRun(Reference):
    """An item of a vector of any length that a variable owns."""

    __slots__ = ("_index", "_owner", "type")

    def __init__(self, owner: Reference, index: Int, type_: CppType) -> None:
        self._owner, self._index, self.type = owner, index, type_

    def get(self) -> Any:
        return loaded(self._owner.get().at(self._index, is_checked=False))

    def set(self, value: Any) -> None:
        old, written = self._owner.get(), self._index

        def item(index: Int) -> Any:
            return merged(index == written, value, loaded(old.at(index, is_checked=False)))

        self._owner.set(Vector(old.item_type, head=Run(old.size, item)))

    @property
    def roots(self) -> tuple[Cell, ...]:
        return self._owner.roots


def item_of(owner: Any, index: Int) -> Any:
    """`owner[index]`. An lvalue if the vector is one, or is a view of one."""
    vector: Vector = loaded(owner)
    if vector.is_view or not isinstance(owner, Reference):
        return vector.at(index)
    if vector.is_open:
        item = vector.at(index)
        return ReadOnly(item, vector.item_type) if vector.own else _ItemOfRun(owner, index, vector.item_type)
    return vector.at(index, slot=lambda number: Item(owner, number, vector.item_type))


def viewed(owner: Any) -> Vector:
    """A view, which sees and makes later changes to the items."""
    vector: Vector = loaded(owner)
    if vector.is_view or not isinstance(owner, Reference):
        return vector if vector.is_view else evolve(vector, is_view=True)
    if vector.is_open and (head := vector.head):
        run = Run(head.length, lambda index: ReadOnly(head.item(index), vector.item_type))
        own = tuple((is_present, ReadOnly(item, vector.item_type)) for is_present, item in vector.own)
        return Vector(vector.item_type, own, run, is_view=True)
    slots = ((slot[0], Item(owner, number, vector.item_type)) for number, slot in enumerate(vector.slots))
    return Vector(vector.item_type, tuple(slots), is_view=True)


def owned(vector: Vector, convert: Callable[[Any], Any], item_type: CppType) -> Vector:
    """A copy of the items."""
    has_effects = any(isinstance(item, Computed | Choice) for _, item in vector.own) or item_type != vector.item_type
    if has_effects or vector.head is not None:
        return vector.mapped(lambda item: convert(loaded(item)), item_type)
    return Vector(
        item_type,
        tuple(
            (is_present, convert(loaded(item))) for is_present, item in vector.own if relative(is_present).is_possible
        ),
    )


def without_last(vector: Vector) -> Vector:
    insist(vector.size > 0, "pop_back needs an item")
    later, slots = FALSE, list[Slot]()
    for is_present, item in reversed(vector.slots):
        slots.append((relative(is_present & later), item))
        later |= is_present
    kept = slots[::-1]
    while kept and not kept[-1][0].is_possible:
        kept.pop()
    return Vector(vector.item_type, tuple(kept))


@frozen(eq=False)
class Cursor:
    """An iterator."""

    range: Vector
    position: Int

    def merge(self, condition: Bool, other: Cursor) -> Cursor:
        if self.range is not other.range:
            return self if condition else other
        return Cursor(self.range, ite(condition, self.position, other.position))

"""LLVM's `SmallVector` and `ArrayRef`, with a symbolic size.

Iterating forks on the size. The methods that take a function, like LLVM's range algorithms, do not.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, Self, TypeVar

from verify.base.callbacks import call_without_side_effects
from verify.base.context import ir_context
from verify.base.errors import RuleError
from verify.base.faults import require
from verify.base.int64 import Int64, Int64Like, as_uint64, int64, lifted
from verify.smt.terms.dag import EXPANSION_LIMIT, Term
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import FALSE, Bool, BoolLike, Int, all_of, boolean, context, integer, ite, only_if

T = TypeVar("T")
U = TypeVar("U")


def pick(items: Sequence[Any], index: Int, default: Any) -> Any:
    """`items[index]` for a symbolic index. Out of range, it is some item, or `default` if there is none."""
    if index.is_constant:
        return items[index.term.param] if 0 <= index.term.param < len(items) else items[-1] if items else default
    result = items[-1] if items else default
    for position in reversed(range(len(items) - 1)):
        result = ite(index == position, items[position], result)
    return result


def count(conditions: Iterable[Bool]) -> Int:
    return sum((ite(condition, integer(1), integer(0)) for condition in conditions), integer(0))


class SmallVector(Symbolic, Generic[T]):
    """A list whose size may be unknown. Reading past its end is a crash, as in C++."""

    edits = 0
    """How often it has been changed."""

    def __init__(self, items: Iterable[Any] = ()) -> None:
        """A copy of `items`."""
        self._generate: Callable[[Int], T] | None = None
        self._is_shape = False
        self._is_merged = False
        if isinstance(items, SmallVector):
            self._generate, self._is_shape = items._generate, items._is_shape
            size, items = items._size, items._items
        else:
            items = list(items)
            size = integer(len(items))
        self._size: Int = size
        self._items: list[T] = [_owned(item) for item in items]

    @staticmethod
    def generated(size: Int, item: Callable[[Int], U], is_shape: bool = False) -> SmallVector[U]:
        """Items are made when they are first needed, so `size` need have no bound."""
        vector: SmallVector[U] = SmallVector()
        made: dict[Term, U] = {}

        def generate(index: Int) -> U:
            if index.term not in made:
                made[index.term] = item(index)
            return made[index.term]

        vector._size, vector._generate, vector._is_shape = size, generate, is_shape
        return vector

    @staticmethod
    def prefix(size: Int, items: Iterable[U]) -> SmallVector[U]:
        """The first `size` of `items`."""
        vector: SmallVector[U] = SmallVector(items)
        vector._size = size.min(len(vector._items))
        return vector

    @property
    def length(self) -> Int:
        return self._size.simplified()

    @property
    def is_shape(self) -> bool:
        """Whether its length is a rank, which may be bounded."""
        return self._is_shape

    @property
    def size(self) -> Int64:
        return Int64(self.length)

    @property
    def empty(self) -> Bool:
        return self.length == 0

    def slots(self) -> list[T]:
        """Every item that may be present. Forks on the size if nothing bounds it."""
        if self.length.term.high > EXPANSION_LIMIT:
            len(self)
        capacity = max(int(self.length.term.high), 0)
        if self._generate:
            self._items = [self._generate(integer(i)) for i in range(capacity)]
            self._size, self._generate = self.length, None
        return self._items[:capacity]

    def entries(self) -> Iterator[tuple[Bool, T]]:
        """Each slot, with the condition under which it holds an item."""
        for index, item in enumerate(self.slots()):
            yield self.length > index, item

    def at(self, index: Int | int) -> T:
        """Without a bounds check, for meanings and printing."""
        if isinstance(index, int) and 0 <= index < len(self._items) and not self._generate:
            return self._items[index]
        index = integer(index).simplified()
        if self._generate:
            return self._generate(index)
        item: T = pick(self._items, index, Int64(0))
        return item

    def __len__(self) -> int:
        if self._size.is_constant:
            return self._size.concrete()
        if self._is_shape and self.length.term.high > EXPANSION_LIMIT and not self.length.is_constant:
            ir_context().bound_rank(self.length)
        return self.length.concrete()

    def __iter__(self) -> Iterator[T]:
        return (self.at(index) for index in range(len(self)))

    def __bool__(self) -> bool:
        return not self.empty

    def __copy__(self) -> Self:
        return type(self)(self)

    def python_parts(self) -> Iterable[object]:
        return self._items

    def __contains__(self, item: Any) -> bool:
        return bool(self.contains(item))

    def _checked(self, index: Int64Like) -> Int:
        position = int64(index).value
        # A stray integer often goes unnoticed, but a stray list or handle is followed.
        plain = self._generate is not None or (bool(self._items) and isinstance(self._items[0], Int64))
        require(
            position.indexes(self.length),
            "a list index must be below the size",
            lambda: f"index {position} and size {self.length}",
            latent=plain,
        )
        nested = self.length.term.high > 0 and self._holds_lists()
        # An inner list is handed out by reference, which a merge of several cannot be.
        return integer(position.concrete()) if nested else position

    def _holds_lists(self) -> bool:
        return isinstance(self.at(0), SmallVector)

    def __getitem__(self, index: Int64Like) -> T:
        return self.at(self._checked(index))

    def __setitem__(self, index: Int64Like, item: Any) -> None:
        self._store(self._checked(index), item)

    def _store(self, position: Int, item: Any) -> None:
        if self._is_merged:
            raise RuleError("a list chosen by `when` cannot be changed; copy it, or choose with `if`")
        self.edits += 1
        old: list[Any] = self.slots()
        self._items = [ite(context() & (position == i), _owned(item), slot) for i, slot in enumerate(old)]

    def push_back(self, item: Any) -> None:
        self._items = [*self.slots(), _owned(item)]
        end, self._size = self.length, ite(context(), self.length + 1, self.length)
        self._store(end, item)

    def front(self) -> T:
        return self[0]

    def back(self) -> T:
        return self[self.size - 1]

    def _window(self, start: Int, size: Int) -> SmallVector[T]:
        items = SmallVector[T](self)
        return SmallVector.generated(size, lambda index: items.at(start + index), self._is_shape)

    def _at_most(self, size: Int64Like) -> Int:
        return as_uint64(size).max(0).min(self.length)

    def take_front(self, size: Int64Like) -> SmallVector[T]:
        """Like `take_back`, it clamps."""
        return self._window(integer(0), self._at_most(size))

    def take_back(self, size: Int64Like) -> SmallVector[T]:
        kept = self._at_most(size)
        return self._window(self.length - kept, kept)

    def drop_front(self, size: Int64Like = 1) -> SmallVector[T]:
        dropped = int64(size).value
        require(dropped.indexes(self.length + 1), "drop_front needs enough items", latent=True)
        return self._window(dropped, self.length - dropped)

    def _zipped(self, others: tuple[SmallVector[Any], ...]) -> Iterator[tuple[Bool, tuple[Any, ...]]]:
        for other in others:
            require(other.length == self.length, "zip_equal needs equal sizes", latent=True)
        for index, (present, item) in enumerate(self.entries()):
            if all(other.length.term.high > index for other in others):
                yield present, (item, *(other.at(index) for other in others))

    def map(self, function: Callable[..., Any], *others: SmallVector[Any]) -> SmallVector[Any]:
        """With `others`, it is `zip_equal`: the function gets an item of each."""
        results = []
        for present, items in self._zipped(others):
            with only_if(present):
                results.append(call_without_side_effects(function, *items))
        return SmallVector.prefix(self.length, results)

    def all(self, test: Callable[..., BoolLike], *others: SmallVector[Any]) -> Bool:
        """`llvm::all_of`. Items after the first that fails are not tested."""
        holds = boolean(True)
        for present, items in self._zipped(others):
            if holds.is_constant and not holds:
                break
            with only_if(holds & present):
                holds &= present.implies(call_without_side_effects(test, *items))
        return holds

    def any(self, test: Callable[..., BoolLike], *others: SmallVector[Any]) -> Bool:
        """`llvm::any_of`."""
        return ~self.all(lambda *items: ~boolean(call_without_side_effects(test, *items)), *others)

    def contains(self, item: Any) -> Bool:
        return self.any(lambda other: other == item)

    def count(self, test: Callable[[T], BoolLike]) -> Int64:
        """`llvm::count_if`."""
        return Int64(count(present & counts for present, counts in self.map(test).entries()))

    def find(self, item: Any) -> Int64:
        """The first position of `item`, or the size."""
        found = self.length
        for index, (present, other) in reversed(list(enumerate(self.entries()))):
            found = ite(present & (other == item), integer(index), found)
        return Int64(found)

    def filter(self, test: Callable[[T], BoolLike]) -> SmallVector[T]:
        kept = [present & keep for present, keep in self.map(test).entries()]
        return self._scattered([ite(keep, count(kept[:i]), integer(-1)) for i, keep in enumerate(kept)], count(kept))

    def sorted(self) -> SmallVector[T]:
        entries: list[tuple[Bool, Any]] = list(self.entries())
        places = [
            count(present & (other <= item if j < i else other < item) for j, (present, other) in enumerate(entries))
            for i, (_, item) in enumerate(entries)
        ]
        return self._scattered(
            [ite(present, place, integer(-1)) for (present, _), place in zip(entries, places, strict=True)], self.length
        )

    def _scattered(self, places: list[Int], size: Int) -> SmallVector[T]:
        items: list[Any] = self.slots()
        moved = []
        for target, result in enumerate(items):
            for place, item in zip(places, items, strict=True):
                result = ite(place == target, item, result)
            moved.append(result)
        return SmallVector.prefix(size, moved)

    def __add__(self, other: Iterable[Any]) -> SmallVector[T]:
        head, tail = SmallVector[Any](self), SmallVector[Any](other)
        if not head.slots() or not tail.slots():
            return head if head.slots() else tail
        return SmallVector.generated(
            head.length + tail.length, lambda i: ite(i < head.length, head.at(i), tail.at(i - head.length))
        )

    def __radd__(self, other: Iterable[Any]) -> SmallVector[T]:
        return SmallVector[T](other) + self

    def __eq__(self, other: Iterable[Any]) -> Bool:  # type: ignore[override]
        if other is None:
            return FALSE
        short, long = sorted((self, SmallVector[Any](other)), key=lambda vector: vector.length.term.high)
        same_size = short.length == long.length
        if same_size.is_constant and not same_size:
            return same_size
        return same_size & all_of(
            present.implies(item == long.at(index)) for index, (present, item) in enumerate(short.entries())
        )

    def __ne__(self, other: Iterable[Any]) -> Bool:  # type: ignore[override]
        return ~(self == other)

    def __str__(self) -> str:
        return f"[{', '.join(map(str, self))}]"

    def merge(self, condition: Bool, other: SmallVector[Any]) -> SmallVector[T]:
        size = ite(condition, self.length, other.length)
        a, b = SmallVector[Any](self), SmallVector[Any](other)
        present = [vector for vector in (a, b) if vector.length.term.high > 0] or [a]
        merged: SmallVector[T] = SmallVector.generated(
            size, lambda i: ite(condition, present[0].at(i), present[-1].at(i)), a._is_shape or b._is_shape
        )
        # A change could reach neither of the lists that it stands for.
        merged._is_merged = True
        return merged


def _owned(item: Any) -> Any:
    return SmallVector(item) if isinstance(item, SmallVector | list | tuple) else lifted(item)


def seq(size: Int64Like) -> SmallVector[Int64]:
    """`llvm::seq`: the numbers from 0 to below `size`."""
    require(int64(size) >= 0, "llvm::seq needs an end that is not before its start", lambda: size, latent=True)
    return SmallVector.generated(int64(size).value.simplified().max(0), Int64)


def is_permutation(vector: SmallVector[Int64]) -> Bool:
    """`isPermutationVector`."""
    return are_distinct_below(vector, vector.length)


def are_distinct_below(vector: SmallVector[Int64], limit: Int) -> Bool:
    entries = list(vector.entries())
    return all_of(
        present.implies(item.value.indexes(limit) & all_of(item != earlier for _, earlier in entries[:index]))
        for index, (present, item) in enumerate(entries)
    )


def invert_permutation(permutation: SmallVector[Int64]) -> SmallVector[Int64]:
    """`invertPermutationVector`. Of an item that comes twice it keeps the last place, and a missing one gets 0."""
    inside = permutation.all(lambda item: item.value.indexes(permutation.length))
    require(inside, "invertPermutationVector needs items that are below its size", latent=True)

    def place(item: Int64) -> Int64:
        found = integer(0)
        for index, (present, other) in enumerate(permutation.entries()):
            found = ite(present & (other == item), integer(index), found)
        return Int64(found)

    return seq(permutation.size).map(place)

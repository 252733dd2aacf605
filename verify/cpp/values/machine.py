"""The memory of one run of some C++, and the references into it. Values never change: a write replaces one whole."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from attrs import define, field

from verify.base.errors import Unsupported
from verify.cpp.values.conditions import Dead, relative
from verify.cpp.values.cpp_types import AUTO, Category, CppType
from verify.cpp.values.merging import UNSET, Choice, chosen, either, merged
from verify.smt.terms.paths import current
from verify.smt.terms.values import TRUE, Bool, only_if

Store = dict["Cell", Any]
"""What each cell that has been written holds. Each branch works on a copy."""


@define(eq=False)
class Machine:
    """What all the functions of one run share."""

    store: Store = field(factory=dict)
    merges: bool = False
    """Whether a branch on an unknown condition runs both ways and joins them. If not, it forks the path."""
    only_types: bool = False
    """The expression now running is not taken. It is run to learn its type."""
    sampled_depth: int = 0
    """The `depth` at which that began."""
    cells: int = 0
    reads: list[Cell] = field(factory=list)
    writes: list[Cell] = field(factory=list)
    statements: int = 0
    depth: int = 0
    extensions: dict[type, Any] = field(factory=dict)
    """What parts of the library keep for the length of the run, by its class."""

    def extension(self, cls: type) -> Any:
        if cls not in self.extensions:
            self.extensions[cls] = cls()
        return self.extensions[cls]


_machine: ContextVar[Machine] = ContextVar("machine")
machine = _machine.get


@contextmanager
def on_machine(own: Machine | None = None) -> Iterator[Machine]:
    """A new one, unless it is given that of an earlier run."""
    token = _machine.set(own or Machine())
    try:
        yield machine()
    finally:
        _machine.reset(token)


@contextmanager
def merging(merges: bool = True) -> Iterator[None]:
    """Once branches are merged, they are in all that is called too."""
    own = machine()
    outer, own.merges = own.merges, own.merges or merges
    try:
        yield
    finally:
        own.merges = outer


class Reference:
    """An lvalue."""

    __slots__ = ()
    type: CppType = AUTO
    """As it was declared."""

    def get(self) -> Any:
        raise NotImplementedError

    def set(self, value: Any) -> None:
        """`value` has been converted to its type."""
        raise Unsupported("this cannot be written")

    @property
    def roots(self) -> tuple[Cell, ...]:
        """The variables that it may be a part of."""
        return ()


class Cell(Reference):
    """A variable."""

    __slots__ = ("has_ended", "initial", "name", "serial", "type")

    def __init__(self, initial: Any, type_: CppType = AUTO, name: str = "") -> None:
        own = machine()
        own.cells += 1
        self.initial, self.type, self.name, self.serial, self.has_ended = initial, type_, name, own.cells, False

    def get(self) -> Any:
        if self.has_ended:
            raise Unsupported(f"a reference to `{self.name}` outlives it")
        own = machine()
        own.reads.append(self)
        return chosen(own.store.get(self, self.initial))

    def set(self, value: Any) -> None:
        own = machine()
        own.writes.append(self)
        own.store[self] = value

    @property
    def roots(self) -> tuple[Cell, ...]:
        return (self,)


class ReadOnly(Reference):
    """An lvalue of which only the value is known. A write to a copy would be lost, so it refuses one."""

    __slots__ = ("_value", "type")

    def __init__(self, value: Any, type_: CppType = AUTO) -> None:
        self._value, self.type = value, type_

    def get(self) -> Any:
        return loaded(self._value)


class Computed(Reference):
    """An item of a lazy range. Like C++, it works the item out each time that it is read."""

    __slots__ = ("_compute",)

    def __init__(self, compute: Callable[[], Any]) -> None:
        self._compute = compute

    def get(self) -> Any:
        return loaded(self._compute())


class OneOf(Reference):
    """The option whose condition holds. No two do, and one does unless the code has crashed."""

    __slots__ = ("_options", "type")

    def __init__(self, options: Sequence[tuple[Bool, Any]], type_: CppType) -> None:
        self._options, self.type = options, type_

    def _possible(self, read: Callable[[Any], Any]) -> list[tuple[Bool, Any, Any]]:
        """Each with what it holds. One that has crashed or is gone costs only the inputs that pick it."""
        options, run = [], current()
        for condition, option in self._options:
            if (own := relative(condition)).is_possible:
                # A number in a variable is read alike under any condition, and so need be worked out only once.
                with only_if(TRUE if self.type.category is Category.INTEGER and roots_of(option) else own):
                    try:
                        options.append((own, option := chosen(option), read(option)))
                    except Dead:
                        if run.may_hold(run.context):
                            raise
        if not options:
            raise Dead
        return options

    def get(self) -> Any:
        *others, (_, _, value) = self._possible(loaded)
        for condition, _, own in reversed(others):
            value = merged(condition, own, value)
        return value

    def set(self, value: Any) -> None:
        for condition, option, _ in self._possible(lambda option: as_reference(option).get()):
            if not isinstance(option, Reference):
                raise Unsupported("this cannot be written")
            option.set(either(condition, value, option.get()))

    @property
    def roots(self) -> tuple[Cell, ...]:
        return tuple(root for _, option in self._options for root in roots_of(option))


def roots_of(operand: Any) -> tuple[Cell, ...]:
    if type(operand) is Choice:
        return (*roots_of(operand.then), *roots_of(operand.otherwise))
    return operand.roots if isinstance(operand, Reference) else ()


def loaded(operand: Any) -> Any:
    """The value of an lvalue, or of an rvalue."""
    if type(operand) is Choice:
        operand = operand.get()
    if isinstance(operand, Reference):
        operand = operand.get()
    if operand is UNSET:
        raise Unsupported("it has no value yet")
    return operand


def as_reference(operand: Any) -> Reference:
    """An rvalue becomes a temporary."""
    return operand if isinstance(operand, Reference) else Cell(operand)

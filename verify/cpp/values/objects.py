"""What C++ has beside the API's own objects. A null handle or pointer is `None`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from enum import Enum
from typing import Any

from attrs import Factory, define, frozen

from verify.cpp.values.conditions import insist, relative
from verify.cpp.values.cpp_types import AUTO, TUPLE, CppType
from verify.cpp.values.machine import Cell, Reference, loaded
from verify.cpp.values.merging import Choice, chosen, either, merged
from verify.ir.attributes import Attribute
from verify.ir.elements import Element
from verify.ir.schema import AttributeType
from verify.ir.ssa import Value
from verify.model.apfloat import APFloat
from verify.model.apint import APInt
from verify.smt.terms.values import Bool, Int, boolean, ite


class Opaque(Enum):
    """Things of which there is one, as far as a verdict goes."""

    CONTEXT = "context"
    LOCATION = "location"
    UNIT_ATTRIBUTE = "unit"
    STREAM = "stream"
    """A diagnostic or a debug stream. It takes anything by `<<`, and is a failure."""
    TEXT = "text"
    """A string that was put together, and is only fit to be printed."""
    IGNORE = "std::ignore"


class Logical(Bool):
    """A `LogicalResult`. It is no `bool`: a `FailureOr<bool>` made from a failure holds nothing."""

    __slots__ = ()


@frozen(eq=False)
class Double:
    """A `double` that depends on the input. One that does not is a `float`."""

    number: APFloat

    def merge(self, condition: Bool, other: Double) -> Double:
        return type(self)(ite(condition, self.number, other.number))


class Single(Double):
    """The same for C++'s `float`."""


class SingleConstant(float):
    """A `float` of C++ that does not depend on the input."""

    def __neg__(self) -> SingleConstant:
        return SingleConstant(-float(self))


@frozen(eq=False)
class APSInt:
    """An `APInt` that knows its signedness. Its operators differ, so it is no subclass here."""

    number: APInt
    is_unsigned: Bool

    def merge(self, condition: Bool, other: APSInt) -> APSInt:
        return APSInt(ite(condition, self.number, other.number), ite(condition, self.is_unsigned, other.is_unsigned))


@frozen(eq=False)
class Semantics:
    """`fltSemantics`."""

    element: Element


@frozen(eq=False)
class Encoding:
    """That of a tensor type that has one."""

    number: Int

    def merge(self, condition: Bool, other: Encoding) -> Encoding:
        return Encoding(ite(condition, self.number, other.number))


@frozen(eq=False)
class Maybe:
    """`std::optional` or `FailureOr`."""

    held: Any = None
    item: CppType = AUTO
    is_present: Bool = Factory(lambda self: boolean(self.held is not None), takes_self=True)

    def read(self) -> Any:
        insist(self.is_present, "an empty optional or FailureOr must not be read", latent=True)
        return chosen(self.held)

    def merge(self, condition: Bool, other: Maybe) -> Maybe:
        has_a, has_b = (relative(each.is_present).is_possible for each in (self, other))
        held = either(condition, self.held, other.held) if has_a and has_b else self.held if has_a else other.held
        item = other.item if self.item is AUTO else self.item
        return Maybe(held, item, ite(condition, self.is_present, other.is_present))


@frozen(eq=False)
class FoldResult:
    """An `OpFoldResult` that is not null. It has whichever of its parts it may be."""

    is_value: Bool
    value: Value | None = None
    attribute: Any = None

    @staticmethod
    def of(held: Value | Attribute | Any) -> FoldResult:
        return FoldResult(boolean(True), held) if isinstance(held, Value) else FoldResult(boolean(False), None, held)

    def merge(self, condition: Bool, other: FoldResult) -> FoldResult:
        def part(a: Any, b: Any) -> Any:
            return b if a is None else a if b is None else merged(condition, a, b)

        is_value = ite(condition, self.is_value, other.is_value)
        return FoldResult(is_value, part(self.value, other.value), part(self.attribute, other.attribute))


@frozen(eq=False)
class Struct:
    """An object of a class whose source is read, or a tuple. A field that is a reference holds one."""

    type: CppType
    fields: Mapping[str | int, Any]

    @staticmethod
    def tuple_of(*items: Any) -> Struct:
        return Struct(TUPLE, dict(enumerate(items)))

    def merge(self, condition: Bool, other: Struct) -> Struct:
        return Struct(
            self.type, {name: either(condition, own, other.fields[name]) for name, own in self.fields.items()}
        )


class Member(Reference):
    """A field of a `Struct`."""

    __slots__ = ("_name", "_owner", "type")

    def __init__(self, owner: Reference, name: str | int, type_: CppType = AUTO) -> None:
        self._owner, self._name, self.type = owner, name, type_

    def get(self) -> Any:
        return chosen(self._owner.get().fields[self._name])

    def set(self, value: Any) -> None:
        whole = self._owner.get()
        self._owner.set(Struct(whole.type, {**whole.fields, self._name: value}))

    @property
    def roots(self) -> tuple[Cell, ...]:
        return self._owner.roots


def member_of(owner: Any, name: str | int, type_: CppType = AUTO) -> Any:
    """An lvalue if `owner` is one, or if the field is a reference."""
    held = first = loaded(owner).fields[name]
    while type(first) is Choice:
        first = first.then
    if isinstance(owner, Reference) and not isinstance(first, Reference):
        return Member(owner, name, type_)
    return chosen(held)


class Held(Reference):
    """What a `Maybe` holds."""

    __slots__ = ("_owner", "type")

    def __init__(self, owner: Reference) -> None:
        maybe = owner.get()
        maybe.read()
        self._owner, self.type = owner, maybe.item

    def get(self) -> Any:
        return chosen(self._owner.get().held)

    def set(self, value: Any) -> None:
        self._owner.set(Maybe(value, self.type, self._owner.get().is_present))

    @property
    def roots(self) -> tuple[Cell, ...]:
        return self._owner.roots


@frozen(eq=False)
class Pointer:
    """To a variable. A pointer to a part of the IR is held as that part."""

    target: Reference


@frozen(eq=False)
class Restorer:
    """An object whose destructor gives a variable its old value back."""

    variable: Cell
    value: Any


@frozen(eq=False)
class Braces:
    """A braced list. It has no type until it is converted."""

    items: tuple[Any, ...]


@define(eq=False)
class Variable:
    """A variable of C++ that Python writes or reads: the result of a native, or a leaf of a pattern."""

    value: Any
    type: CppType = AUTO


@frozen(eq=False)
class Producer:
    """`value.getDefiningOp()`, before anything has asked which op that is."""

    value: Value
    may_be_null: bool = True


@frozen(eq=False)
class Function:
    """A lambda, or a function that is passed by its name. Its arguments may be references."""

    call: Callable[..., Any]
    parameters: tuple[CppType, ...] = ()
    """Those of a lambda."""


def unqualified(name: str) -> str:
    """Without the namespaces whose contents are modelled. Any other stays, so that a namesake there has no model."""
    return re.sub(r"^(?:::)?(?:(?:mlir|llvm|std|arith|index|ub)::)*", "", name)


@frozen(eq=False)
class Stored:
    """An attribute that is an array, an affine map or some text."""

    type: AttributeType
    held: Any
    """As a rule in Python sees it."""

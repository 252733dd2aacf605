"""Joins the values of two branches into one. Where that cannot be done well it forks, which is always sound."""

from __future__ import annotations

from typing import Any

from attrs import fields, frozen

from verify.cpp.values.conditions import insist, is_inside, relative
from verify.ir.attributes import Attribute
from verify.ir.ssa import Operation, Value
from verify.ir.types import Type
from verify.smt.terms.paths import current
from verify.smt.terms.values import FALSE, TRUE, Bool, context, ite

UNSET: Any = object()
"""What a variable holds before it is initialised."""


class Choice:
    """One of two values. It is joined only when it is read, and by then the condition is often known."""

    __slots__ = ("_joined", "_latest", "condition", "otherwise", "then")

    def __init__(self, condition: Bool, then: Any, otherwise: Any) -> None:
        self.condition, self.then, self.otherwise = condition, then, otherwise
        self._joined: tuple[Any, ...] = (None,) * 5
        self._latest: tuple[Any, Any] = None, None

    def get(self) -> Any:
        # The choices of a loop share their arms, and to work each out anew would take exponential time.
        run = current()
        if self._latest[0] != (moment := (run, run.context, len(run.steps))):
            self._latest = moment, self._worked_out()
        return self._latest[1]

    def _worked_out(self) -> Any:
        condition = relative(self.condition)
        if condition.is_constant:
            return chosen(self.then if condition else self.otherwise)
        a, b = chosen(self.then), chosen(self.otherwise)
        earlier = self._joined
        # A join leaves out what cannot happen where it is made, so it holds only there.
        if not (earlier[0] is condition.term and earlier[1] is a and earlier[2] is b and is_inside(earlier[4])):
            self._joined = condition.term, a, b, merged(condition, a, b), context().term
        return self._joined[3]


def either(condition: Bool, then: Any, otherwise: Any) -> Any:
    if condition.is_constant:
        return then if condition else otherwise
    return then if then is otherwise else Choice(condition, then, otherwise)


def chosen(held: Any) -> Any:
    return held.get() if type(held) is Choice else held


@frozen(eq=False)
class Nullable:
    """A handle or pointer that is null on some inputs. Most that are always null are `None`."""

    handle: Any
    is_present: Bool


def nullable(is_present: Bool, handle: Any) -> Any:
    is_there, handle = presence(handle)
    is_present = relative(is_present & is_there)
    if is_present.term is TRUE.term:
        return handle
    # `matchPattern` takes a null attribute and crashes on a null value, so it must be able to tell.
    return Nullable(handle, is_present) if is_present.is_possible or isinstance(handle, Attribute) else None


def presence(handle: Any) -> tuple[Bool, Any]:
    """Whether it is not null, and what it is then."""
    if isinstance(handle, Nullable):
        is_present = relative(handle.is_present)
        return is_present, handle.handle if is_present.is_possible else None
    return FALSE if handle is None else TRUE, handle


def not_null(handle: Any, claim: str = "a null handle must not be used") -> Any:
    if handle is None or isinstance(handle, Nullable):
        is_present, handle = presence(handle)
        insist(is_present, claim)
    return handle


def settled(handle: Any) -> Any:
    """Forks on whether it is null."""
    is_present, handle = presence(handle)
    return handle if is_present else None


def is_scalar(type_: Type) -> bool:
    """For sure, and without a fork."""
    return relative(type_.is_one_element).term is TRUE.term


def retyped(handle: Any, cls: type) -> Any:
    """The same `Type` or `Attribute`, as an instance of the subclass that stands for a static class."""
    return handle if type(handle) is cls else cls(*(getattr(handle, each.name) for each in fields(cls)))


def merged(condition: Bool, a: Any, b: Any) -> Any:
    if a is b:
        return a
    if a is UNSET or b is UNSET:
        return a if condition else b
    if a is None or b is None or isinstance(a, Nullable) or isinstance(b, Nullable):
        (has_a, x), (has_b, y) = presence(a), presence(b)
        handle = y if x is None else x if y is None else merged(condition, x, y)
        return nullable(ite(condition, has_a, has_b), handle)
    if isinstance(a, Value) and isinstance(b, Value):
        is_mergeable = is_scalar(a.type) and is_scalar(b.type)
    elif isinstance(a, Type | Attribute) and isinstance(b, Type if isinstance(a, Type) else Attribute):
        # A choice between two shapes makes every later formula heavy.
        if all(is_scalar(each if isinstance(each, Type) else each.type) for each in (a, b)):
            joined = ite(condition, a, b)
            return retyped(joined, type(a)) if type(a) is type(b) else joined
        is_mergeable = False
    else:
        is_mergeable = type(a) is type(b) and not isinstance(a, Operation) and hasattr(a, "merge")
    return a.merge(condition, b) if is_mergeable else a if condition else b

"""MLIR's constant matchers. Each takes a scalar or a splat, and none forks until it is used in an `if`."""

from __future__ import annotations

from verify.ir.apint import APInt
from verify.ir.attributes import Attribute, Form
from verify.ir.values import Mixed, Value
from verify.smt.values import FALSE, Bool

Matchable = Value | Attribute | Mixed | None


def _is_integer(subject: Matchable, number: int) -> Bool:
    if subject is None:
        return FALSE
    if isinstance(subject, Mixed):
        return subject.is_constant_equal_to(number)
    attribute = subject.attribute if isinstance(subject, Value) else subject
    element = attribute.type.element
    # The only i0 is 0, and it has all of its bits set.
    fits = element.width > 0 if number == 1 else ~FALSE
    return attribute.has_form(Form.UNIFORM) & ~element.is_float & fits & attribute.first.equals(number)


def is_zero(subject: Matchable) -> Bool:
    """`m_Zero`, or `isZeroInteger` for an entry of a mixed list."""
    return _is_integer(subject, 0)


def is_one(subject: Matchable) -> Bool:
    """`m_One`."""
    return _is_integer(subject, 1)


def is_all_ones(subject: Matchable) -> Bool:
    """`m_ConstantInt` and `isAllOnes`."""
    return _is_integer(subject, -1)


def constant_int(value: Value) -> APInt | None:
    """`m_ConstantInt`."""
    attribute = value.attribute
    return APInt(attribute.first) if attribute.has_form(Form.UNIFORM) & ~attribute.type.element.is_float else None


def scalar_int(value: Value) -> APInt | None:
    """The value of an `IntegerAttr`. A splat does not match."""
    return APInt(value.attribute.first) if value.attribute.is_integer else None

"""MLIR's matchers. Those of constants take a scalar or a splat, and do not fork until they are used in an `if`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count

from verify.base.context import ir_context
from verify.ir.attributes import Attribute
from verify.ir.mixed import Mixed
from verify.ir.ssa import Operation, Value, as_result, workspace
from verify.model.apint import APInt
from verify.smt.terms.values import FALSE, TRUE, Bool, given

Matchable = Value | Attribute | Mixed | None


def is_matched_as_number(value: Value) -> Bool:
    """The matchers of numbers look at the type of a value, as they do not at that of an attribute."""
    return ~value.type.is_memref


def _is_integer(subject: Matchable, number: int) -> Bool:
    if (subject := as_result(subject)) is None:
        return FALSE
    if isinstance(subject, Mixed):
        return subject.is_constant_equal_to(number)
    attribute = subject.attribute if isinstance(subject, Value) else subject
    element = attribute.type.element
    # The only i0 is 0, and it has all of its bits set.
    fits = element.width > 0 if number == 1 else ~FALSE
    is_matched = is_matched_as_number(subject) if isinstance(subject, Value) else TRUE
    return attribute.holds_one_integer & is_matched & fits & attribute.first.equals(number)


def is_zero(subject: Matchable) -> Bool:
    """`m_Zero`, or `isZeroInteger` for an entry of a mixed list."""
    return _is_integer(subject, 0)


def is_one(subject: Matchable) -> Bool:
    """`m_One`."""
    return _is_integer(subject, 1)


def is_all_ones(subject: Matchable) -> Bool:
    """`m_ConstantInt` and `isAllOnes`."""
    return _is_integer(subject, -1)


def destination_style_op(value: Value) -> Operation | None:
    """`getDefiningOp<DestinationStyleOpInterface>()`."""
    state = workspace()
    state.note_bound("producers", "those that have a model")
    if (known := value.resolved().producer) is not None:
        return known if known.init_names else None
    value.resolved().note_interface_query()
    general = (name for name, cls in state.registry.items() if cls.init_names and not cls.is_special_case)
    producers = map(value.defining_op, general)
    return next((op for op in producers if op is not None), None)


def producer_chain(value: Value, name: str, operand: str, at_most: int) -> Iterator[Operation]:
    """The op called `name` that defines `value`, then the one that defines that op's `operand`, and so on."""
    ir_context().note_bound("chain", f"up to {at_most} of {name}")
    for length in count():
        if (op := value.defining_op(name)) is None:
            return
        given(length < at_most)
        yield op
        value = op.fields[operand]


def constant_int(value: Value) -> APInt | None:
    """`m_ConstantInt`."""
    attribute = value.attribute
    return APInt(attribute.first) if attribute.holds_one_integer & is_matched_as_number(value) else None


def scalar_int(value: Value) -> APInt | None:
    """The value of an `IntegerAttr`. A splat does not match."""
    return APInt(value.attribute.first) if value.attribute.is_integer else None

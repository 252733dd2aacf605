"""The constraints and rewrites that xdsl-smt's PDL files name."""

from __future__ import annotations

from collections.abc import Callable

from verify.base.int64 import Int64
from verify.cpp.api.natives import Native
from verify.frontends.natives.arith import OPERATIONS, integer_value, merge_overflow
from verify.ir.attributes import Attribute
from verify.ir.flags import Predicate
from verify.ir.types import Type, integer_type
from verify.model.apint import APInt
from verify.model.attribute_builders import integer_attr, zero_attr
from verify.smt.terms.values import Bool, BoolLike


def _constant(given: Attribute | Int64) -> Attribute:
    """A native gets the predicate of a matched `cmpi` as a number."""
    return integer_attr(integer_type(64), given) if isinstance(given, Int64) else given


def _testing(test: Callable[[APInt], Bool]) -> Callable[[Attribute | Int64], Bool]:
    return lambda given: _constant(given).is_integer & test(APInt(_constant(given).first))


def _comparing(wanted: bool) -> Callable[..., BoolLike]:
    def compare(first: Attribute | Int64, second: Attribute | Int64) -> BoolLike:
        a, b = _constant(first), _constant(second)
        return a.is_integer & b.is_integer & ((a == b) == wanted)

    return compare


def _combining(operation: Callable[[APInt, APInt], APInt]) -> Callable[[Attribute, Attribute], Attribute]:
    return lambda a, b: integer_attr(a.type, operation(integer_value(a), integer_value(b)))


def _is_wider(a: Type, b: Type) -> Bool:
    return a.is_integer & b.is_integer & (a.element.width > b.element.width)


def _inverted(predicate: Attribute | Int64) -> Int64:
    return Predicate.inverse(
        predicate if isinstance(predicate, Int64) else Int64(integer_value(predicate).bits.unsigned)
    )


NATIVES = (
    Native("is_greater_integer_type", _is_wider),
    Native("is_minus_one", _testing(lambda number: number == -1)),
    Native("is_one", _testing(lambda number: number.equals_unsigned(1))),
    Native("is_zero", _testing(lambda number: number == 0)),
    Native("is_not_zero", _testing(lambda number: number != 0)),
    Native("is_arith_cmpi_predicate", _testing(lambda number: number.ult(len(Predicate)))),
    Native("is_attr_equal", _comparing(True)),
    Native("is_attr_not_equal", _comparing(False)),
    *(Native(f"{name}i", _combining(operation)) for name, operation in OPERATIONS.items()),
    Native("get_zero_attr", zero_attr),
    Native("get_width", lambda measured, type_: integer_attr(type_, measured.width)),
    Native("invert_arith_cmpi_predicate", _inverted),
    Native("merge_overflow", merge_overflow),
)

"""The helpers that upstream's arith patterns call."""

from __future__ import annotations

import operator
from collections.abc import Callable

from verify.base.int64 import Int64, when
from verify.cpp.api.classes import builtin, cast
from verify.cpp.api.natives import Native
from verify.ir.attributes import Attribute
from verify.ir.flags import OverflowFlags, Predicate
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.model.apint import APInt
from verify.model.attribute_builders import bool_attr, integer_attr
from verify.model.rewriter import Rewriter

OPERATIONS: dict[str, Callable[[APInt, APInt], APInt]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}


def integer_value(attribute: Attribute) -> APInt:
    return APInt(cast(builtin("IntegerAttr"), attribute).first)


def _combining(operation: Callable[[APInt, APInt], APInt]) -> Callable[..., Attribute]:
    def combine(_: Rewriter, result: Value, a: Attribute, b: Attribute) -> Attribute:
        return integer_attr(result.type, operation(integer_value(a), integer_value(b)))

    return combine


def merge_overflow(a: OverflowFlags, b: OverflowFlags) -> OverflowFlags:
    return a & b


def _element_width(subject: Type | Value) -> Int64:
    element = (subject if isinstance(subject, Type) else subject.type).element_type
    width: Int64 = when(element.is_integer | element.is_float, lambda: element.width, -1)
    return width


def _integer_or_splat(attribute: Attribute | None) -> APInt | None:
    if attribute is not None and attribute.holds_one_integer:
        return APInt(attribute.first)
    return None


NATIVES = (
    *(Native(f"{name}IntegerAttrs", _combining(operation)) for name, operation in OPERATIONS.items()),
    Native("mergeOverflowFlags", merge_overflow),
    Native("getDefOverflowFlags", lambda _: OverflowFlags()),
    Native("invertPredicate", Predicate.inverse),
    Native("getScalarOrElementWidth", _element_width),
    Native("getIntOrSplatIntValue", _integer_or_splat, optional=True),
    Native("getBoolAttribute", bool_attr),
)

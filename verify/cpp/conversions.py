"""C++'s conversions."""

from __future__ import annotations

from typing import Any

from verify.base.errors import Unsupported
from verify.base.small_vector import SmallVector
from verify.cpp import classes
from verify.cpp.enums import Case, enum_named
from verify.cpp.integers import INT, KINDS, Integer, common_kind, of_unknown_kind
from verify.cpp.objects import Double, Encoding, Maybe, Opaque, Producer, Stored, Variable, unqualified
from verify.cpp.producers import is_known
from verify.ir.attributes import Attribute
from verify.ir.ssa import Operation, Value
from verify.ir.types import Type
from verify.model.apfloat import APFloat
from verify.model.apint import APInt
from verify.model.rewriter import Rewriter
from verify.smt.terms.values import FALSE, TRUE, Bool, boolean, integer, ite

_AS_THEY_ARE: dict[str, Any] = {
    "APInt": APInt,
    "APFloat": APFloat,
    "double": Double | float,
    "LogicalResult": Bool,
    "Operation": Operation | Producer | None,
    "Location": Opaque,
    "MLIRContext": Opaque,
    "ValueRange": list,
    "TypeRange": list,
    **dict.fromkeys(("Builder", "OpBuilder", "PatternRewriter", "RewriterBase"), Rewriter),
}


def truth(value: Any) -> Bool:
    """As a condition."""
    if isinstance(value, Bool):
        return value
    if isinstance(value, Integer):
        return value.value != 0
    if isinstance(value, Maybe):
        return boolean(value.held is not None)
    if isinstance(value, Case):
        return TRUE if value.is_attribute else value.number != 0
    if isinstance(value, Producer) and value.may_be_null and not is_known(value):
        raise Unsupported("whether any op at all defines a value has no model; `isa_and_nonnull` has")
    if isinstance(value, Encoding):
        return value.number != 0
    if value is None or isinstance(
        value, Type | Attribute | Value | Operation | Producer | Opaque | Stored | Variable | str
    ):
        return FALSE if value is None else TRUE
    raise Unsupported("it is no condition")


def as_integer(value: Any) -> Integer | None:
    if isinstance(value, Bool):
        return Integer(ite(value, integer(1), integer(0)), INT)
    if isinstance(value, Case) and not value.is_attribute:
        return Integer(value.number)
    return value if isinstance(value, Integer) else None


def as_shape(value: Any) -> SmallVector[Any] | None:
    if isinstance(value, Stored) and value.type.storage == "DenseI64ArrayAttr":
        return SmallVector(value.held)
    if isinstance(value, list) and all(isinstance(item, Integer) for item in value):
        return SmallVector(item.int64 for item in value)
    return value if isinstance(value, SmallVector) else None


def converted(value: Any, declared: str) -> Any:
    """`value`, as a variable of the type `declared` holds it."""
    own = unqualified(declared)
    template, _, parameter = own.removesuffix(">").partition("<")
    if own == "auto" or (own in _AS_THEY_ARE and isinstance(value, _AS_THEY_ARE[own])):
        return value
    if own == "bool" or (own == "LogicalResult" and isinstance(value, Integer) and value.may_be_wider):
        return truth(value)
    if own in KINDS and (number := as_integer(value)):
        return number.to(KINDS[own])
    if isinstance(value, Case | Integer) and (enum := enum_named(own)):
        if isinstance(value, Case) and value.is_of(enum):
            return value.plain
        if isinstance(value, Integer) and not enum.has_flags:
            return Case(enum, value.int64)
    # A `LogicalResult` is held as a `bool` is, so it cannot be told from one.
    may_be_logical = isinstance(value, Bool) or (isinstance(value, Integer) and value.may_be_wider)
    if template in ("optional", "FailureOr") and value is not None and not may_be_logical:
        held = value.held if isinstance(value, Maybe) else value
        return Maybe(None if held is None else converted(held, parameter), parameter)
    if template in ("ArrayRef", "SmallVector") and parameter == "int64_t" and (shape := as_shape(value)) is not None:
        return shape
    if own in ("ValueRange", "TypeRange") and isinstance(value, Value | Type):
        return [value]
    if own == "Value" and isinstance(value, Value | Operation):
        return value if isinstance(value, Value) else value.result
    # Only a conversion that cannot fail compiles.
    if classes.is_handle_class(declared) and (value is None or (view := classes.narrowed(declared, value)) is not None):
        return None if value is None else view
    raise Unsupported(f"this conversion to {own} has no model")


def assigned(value: Any, variable: Variable) -> Any:
    """`value`, as `variable` holds it. An `auto` keeps the type that its first value gave it."""
    held = variable.value
    if isinstance(held, Integer):
        if held.may_be_wider:
            raise Unsupported("its type is that of a `?:`; declare it")
        return converted(value, "int64_t").to(held.kind)
    if isinstance(held, Bool):
        return truth(value)
    if unqualified(variable.declared) != "auto" or held is None or value is None:
        return converted(value, variable.declared)
    if isinstance(held, Maybe) and held.declared:
        return converted(value, f"optional<{held.declared}>")
    if isinstance(held, Value):
        return converted(value, "Value")
    if type(held) is not type(value) or isinstance(held, float):
        raise Unsupported("this assignment to an `auto` may convert its value; declare the type")
    return value


def sample_of(declared: str) -> Any:
    """Some value of an arithmetic type."""
    own = unqualified(declared)
    return KINDS[own].of(0) if own in KINDS else {"bool": TRUE, "double": 0.0, "float": 0.0}.get(own)


def in_common_type(taken: Any, skipped: Any) -> Any:
    """What a `?:` gives. `skipped` is some value of its other arm's type, or None if that is unknown."""
    arms = (taken, skipped)
    if all(isinstance(each, Double | float) for each in arms):
        return taken
    if any(isinstance(each, Double | float | Maybe) for each in arms):
        if not any(isinstance(each, Maybe) and each.held is each.declared is None for each in arms):
            raise Unsupported("the arms of this `?:` may differ in type; use `if`")
        return taken
    if isinstance(taken, Case) or all(isinstance(each, Bool) for each in arms) or not (number := as_integer(taken)):
        return taken
    other = None if isinstance(skipped, Case) else as_integer(skipped)
    if other is None or other.may_be_wider or number.may_be_wider:
        return of_unknown_kind(number.value, number.kind)
    return number if other.kind == number.kind else number.to(common_kind(number, other))

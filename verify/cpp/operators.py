"""C++'s unary and binary operators, but for those that may skip an operand."""

from __future__ import annotations

from typing import Any

from verify.base.errors import Unsupported
from verify.base.small_vector import SmallVector
from verify.cpp.attribute_views import entries_of
from verify.cpp.classes import FLOAT_TYPES, require_present
from verify.cpp.conversions import as_integer, as_shape, truth
from verify.cpp.enums import Case
from verify.cpp.integers import ARITHMETIC, BITWISE, INT, ORDERINGS, UINT64, Integer, combine
from verify.cpp.objects import Double, Encoding, Maybe, Opaque, Stored, Variable
from verify.cpp.overloads import as_float, call
from verify.ir.attributes import Attribute
from verify.ir.ssa import Operation, Value
from verify.ir.types import Type
from verify.model.apfloat import APFloat, float_attr
from verify.model.apint import APInt
from verify.smt.terms.values import FALSE, Bool, all_of, boolean

_F64 = FLOAT_TYPES["F64"]


def _is_attribute(value: Any) -> bool:
    return isinstance(value, Attribute | Case | Stored) or value is Opaque.UNIT_ATTRIBUTE


def _equal_attributes(a: Any, b: Any) -> Bool:
    if isinstance(a, Stored) or isinstance(b, Stored):
        if not (isinstance(a, Stored) and isinstance(b, Stored)) or a.type.storage != b.type.storage:
            return FALSE
        return equal(entries_of(a), entries_of(b)) if a.type.item else boolean(a.held == b.held)
    if isinstance(a, Case) and isinstance(b, Case) and a.is_of(b.enum):
        same: Bool = a.held == b.held
        return same
    if a is Opaque.UNIT_ATTRIBUTE or b is Opaque.UNIT_ATTRIBUTE:
        return boolean(a is b)
    x, y = (each.attribute.constant if isinstance(each, Case) else each for each in (a, b))
    return FALSE if x is None or y is None else boolean(x == y)


def _double(value: Any) -> APFloat | None:
    if isinstance(value, Double):
        return value.number
    number = value if isinstance(value, float) else as_float(value)
    return None if number is None else APFloat.of(float_attr(_F64, number).first, _F64.element)


def _floats(a: Any, b: Any) -> tuple[APFloat, APFloat] | None:
    """The operands of a comparison, if it is one of floats."""
    if isinstance(a, Double | float) or isinstance(b, Double | float):
        a, b = _double(a), _double(b)
    return (a, b) if isinstance(a, APFloat) and isinstance(b, APFloat) else None


def equal(a: Any, b: Any) -> Bool:
    if isinstance(a, Maybe) or isinstance(b, Maybe):
        x, y = (each.held if isinstance(each, Maybe) else each for each in (a, b))
        return boolean(x is y) if x is None or y is None else equal(x, y)
    if a is None or b is None:
        return ~truth(b if a is None else a)
    if _is_attribute(a) and _is_attribute(b):
        return _equal_attributes(a, b)
    for one, other in ((a, b), (b, a)):
        if isinstance(one, APInt) and (number := as_integer(other)):
            return one.bits.unsigned == number.to(UINT64).value
        if isinstance(one, SmallVector) and (shape := as_shape(other)) is not None:
            return one == shape
        if isinstance(one, Operation) and isinstance(other, Operation | Value):
            return one == other
    if (left := as_integer(a)) and (right := as_integer(b)):
        return truth(combine("==", left, right))
    if isinstance(a, list) and isinstance(b, list):
        return all_of(map(equal, a, b)) if len(a) == len(b) else FALSE
    if floats := _floats(a, b):
        return floats[0] == floats[1]
    if isinstance(a, Encoding) and isinstance(b, Encoding):
        return a.number == b.number
    if any(isinstance(a, cls) and isinstance(b, cls) for cls in (Type, Value, APInt)):
        return boolean(a == b)
    raise Unsupported("this comparison has no model")


def binary(sign: str, a: Any, b: Any) -> Any:
    if sign in ("==", "!="):
        return equal(a, b) if sign == "==" else ~equal(a, b)
    if isinstance(a, Case) and isinstance(b, Case) and sign in BITWISE:
        return a.bitwise(BITWISE[sign], b)
    if (left := as_integer(a)) and (right := as_integer(b)):
        return combine(sign, left, right)
    if isinstance(a, APInt) and sign == "<<":
        return call(".shl", [a, b])
    if isinstance(a, APInt | Integer) and isinstance(b, APInt | Integer) and sign in ARITHMETIC | BITWISE:
        bits = next(each.bits for each in (a, b) if isinstance(each, APInt))
        x, y = (each if isinstance(each, APInt) else APInt(bits.like(each.to(UINT64).value)) for each in (a, b))
        return (ARITHMETIC | BITWISE)[sign](x, y)
    if sign in ORDERINGS and (floats := _floats(a, b)):
        order = floats[0].compare(floats[1])
        return (order.less if "<" in sign else order.greater) | (order.equal & ("=" in sign))
    if isinstance(a, APFloat) and isinstance(b, APFloat) and sign in (*ARITHMETIC, "/"):
        return a / b if sign == "/" else ARITHMETIC[sign](a, b)
    raise Unsupported(f"`{sign}` of these operands has no model")


def dereferenced(pointer: Any) -> Any:
    if isinstance(pointer, Maybe):
        return pointer.read()
    require_present(pointer, "following a pointer")
    return pointer.value if isinstance(pointer, Variable) else pointer


def unary(sign: str, a: Any) -> Any:
    if sign == "!":
        return a == 0 if isinstance(a, APInt) else ~truth(a)
    if sign == "~" and isinstance(a, Case | APInt):
        return a.bitwise(Bool.__invert__) if isinstance(a, Case) else ~a
    if sign == "-" and isinstance(a, APInt | APFloat | float):
        return -a
    if sign in ("+", "-", "~") and (number := as_integer(a)):
        return combine("^", number, INT.of(-1)) if sign == "~" else combine(sign, INT.of(0), number)
    raise Unsupported(f"`{sign}` of this operand has no model")

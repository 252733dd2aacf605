"""C++'s unary and binary operators on the values of the API, but for those that may skip an operand."""

from __future__ import annotations

from functools import partial
from typing import Any

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.cpp.api.attribute_views import entries_of
from verify.cpp.api.classes import handle_class, is_attribute, narrowed, present
from verify.cpp.api.conversions import as_integer, conversion, converted, is_unscoped, truth
from verify.cpp.api.edits import edits
from verify.cpp.api.host_floats import is_single, number_of
from verify.cpp.api.ir_handles import Body, HomeBlock, OpOperand
from verify.cpp.api.overloads import call
from verify.cpp.api.producers import known_op
from verify.cpp.source.preprocessor import BITMASK_MARK
from verify.cpp.values.conditions import relative
from verify.cpp.values.cpp_types import AUTO, DOUBLE, FLOAT, FOLD_RESULT, Category, view_of
from verify.cpp.values.enums import Case
from verify.cpp.values.flow import choose
from verify.cpp.values.integers import ARITHMETIC, BITWISE, INT, ORDERINGS, UINT64, Integer, combine
from verify.cpp.values.machine import Reference, loaded, machine
from verify.cpp.values.merging import Nullable, chosen, is_scalar, presence
from verify.cpp.values.objects import (
    APSInt,
    Braces,
    Double,
    Encoding,
    FoldResult,
    Held,
    Maybe,
    Opaque,
    Pointer,
    Producer,
    Semantics,
    Stored,
    Struct,
)
from verify.cpp.values.vectors import Cursor, Vector
from verify.ir.affine import AffineExpr, AffineMap
from verify.ir.attributes import Attribute
from verify.ir.schema import Sort
from verify.ir.ssa import Operation, Value, workspace
from verify.ir.types import Type
from verify.model.apfloat import APFloat
from verify.model.apint import APInt
from verify.smt.terms.values import FALSE, TRUE, Bool, all_of, any_of, boolean


def _equal_attributes(a: Any, b: Any) -> Bool:
    if isinstance(a, Encoding) or isinstance(b, Encoding):
        if type(a) is not type(b):
            raise Unsupported("which attribute the encoding of a tensor is has no model")
        same: Bool = a.number == b.number
        return same
    if isinstance(a, Stored) or isinstance(b, Stored):
        if isinstance(a, Attribute) or isinstance(b, Attribute):
            stored, constant = (a, b) if isinstance(a, Stored) else (b, a)
            own = handle_class(stored.type.storage)
            if own is None and constant.is_foreign:
                raise Unsupported("which attribute a constant of another dialect is has no model")
            return FALSE if own is None else equal(stored, narrowed(own, constant))
        if not (isinstance(a, Stored) and isinstance(b, Stored)) or a.type.storage != b.type.storage:
            return FALSE
        return equal(entries_of(a), entries_of(b)) if a.type.sort is Sort.ARRAY else boolean(a.held == b.held)
    if isinstance(a, Case) and isinstance(b, Case) and a.is_of(b.enum):
        return boolean(a.held == b.held)
    if a is Opaque.UNIT_ATTRIBUTE or b is Opaque.UNIT_ATTRIBUTE:
        return boolean(a is b)
    x, y = (each.constant if isinstance(each, Case) else each for each in (a, b))
    return FALSE if x is None or y is None else boolean(x == y)


def _floats(a: Any, b: Any) -> tuple[APFloat, APFloat] | None:
    """The operands of a comparison, if it is one of floats."""
    if hosts := [each for each in (a, b) if isinstance(each, Double | float)]:
        found = (conversion(each, FLOAT if all(map(is_single, hosts)) else DOUBLE) for each in (a, b))
        a, b = (each and number_of(each.make()) for each in found)
    return (a, b) if isinstance(a, APFloat) and isinstance(b, APFloat) else None


def _where(condition: Bool, a: Any, b: Any) -> Bool:
    """`condition && a == b`."""
    same: Bool = choose(relative(condition), lambda: equal(chosen(a), chosen(b)), lambda: FALSE)
    return same


def _equal_ranges(a: Vector, b: Vector) -> Bool:
    if not relative(a.size == b.size).is_possible:
        return FALSE
    (size, xs), (other, ys) = a.packed(), b.packed()
    same = size == other
    for index, (x, y) in enumerate(zip(xs, ys, strict=False)):
        same &= (size <= index) | _where(same & (size > index), x, y)
    return same


def _equal_values(a: Value, b: Value) -> Bool:
    a, b = edits().inspected(a), edits().inspected(b)
    # To fork on each pair in two lists of indices would give thousands of paths.
    return a.coincides(b) if machine().merges and is_scalar(a.type) and is_scalar(b.type) else a == b


def _is_home_of(body: Body, value: Value) -> Bool:
    own = (*body.block.arguments.slots(), *(result for op in body.block.ops for result in op.results))
    return boolean(any(each is value.resolved() for each in own))


def _equal_in_order(a: Any, b: Any) -> Bool | None:
    """None if it has no model with the operands in this order."""
    match a, b:
        case Maybe(), Maybe():
            return (~a.is_present & ~b.is_present) | _where(a.is_present & b.is_present, a.held, b.held)
        case Maybe(), _:
            return _where(a.is_present, a.held, b)
        case None, _:
            return ~truth(b)
        case Nullable(), _ if b is not None and not isinstance(b, Maybe):
            (has_a, x), (has_b, y) = presence(a), presence(b)
            return (~has_a & ~has_b) | _where(has_a & has_b, x, y)
        case FoldResult(), _ if b is not None and not isinstance(b, Maybe | Nullable):
            b = converted(b, FOLD_RESULT)
            values = FALSE if a.value is None or b.value is None else _where(a.is_value & b.is_value, a.value, b.value)
            if a.attribute is None or b.attribute is None:
                return values
            return values | _where(~a.is_value & ~b.is_value, a.attribute, b.attribute)
        case APInt(), Integer():
            return a.bits.unsigned == b.to(UINT64).value
        case APInt(), APSInt():
            return a == b.number
        case Vector(), Vector() | Stored() | Braces():
            return _equal_ranges(a, converted(b, view_of(a.item_type if isinstance(b, Braces) else AUTO)))
        case Value(), Value():
            return _equal_values(a, b)
        case Operation(), Operation() | Value():
            return a == b
        case Producer(), Operation():
            known = known_op(a)
            if known is None and b is workspace().root:
                ir_context().note_bound("cycles of ops", "none, though a graph region may have them")
            return known == b if known else any_of(_equal_values(a.value, result) for result in b.results)
        case Struct(), Struct() if a.type.category is b.type.category is Category.TUPLE:
            return all_of(equal(loaded(own), loaded(b.fields[name])) for name, own in a.fields.items())
        case Cursor(), Cursor():
            return a.position == b.position
        case OpOperand(), OpOperand():
            return boolean(a.op is b.op and (a.group, a.slot) == (b.group, b.slot))
        case Body(), Body():
            return boolean(a.block is b.block)
        case Body(), HomeBlock():
            return _is_home_of(a, b.value)
        case Semantics(), Semantics():
            return a.element.family == b.element.family
        case str(), str() if "\\" not in a + b:
            return boolean(a == b)
    return None


def equal(a: Any, b: Any) -> Bool:
    if isinstance(a, Case) and isinstance(b, Case) and a.is_of(b.enum):
        return boolean(a.held == b.held)
    if (left := as_integer(a)) and (right := as_integer(b)):
        return truth(combine("==", left, right))
    for one, other in ((a, b), (b, a)):
        if (same := _equal_in_order(one, other)) is not None:
            return same
    if is_attribute(a) and is_attribute(b):
        return _equal_attributes(*(each.attribute if isinstance(each, Case) else each for each in (a, b)))
    if floats := _floats(a, b):
        return floats[0] == floats[1]
    if any(isinstance(a, cls) and isinstance(b, cls) for cls in (Type, APInt, AffineExpr, AffineMap)):
        return boolean(a == b)
    raise Unsupported("this comparison has no model")


def _of_cursor(sign: str, a: Cursor, b: Any) -> Any:
    if isinstance(b, Cursor):
        return combine(sign, Integer(a.position), Integer(b.position))
    if sign not in "+-" or (step := as_integer(b)) is None:
        raise Unsupported(f"`{sign}` of an iterator has no model")
    return Cursor(a.range, ARITHMETIC[sign](a.position, step.int64.value))


def _order_of_optionals(sign: str, a: Any, b: Any) -> Bool:
    """An empty one comes before any other, and before any value."""
    (has_a, x), (has_b, y) = ((own.is_present, own.held) if isinstance(own, Maybe) else (TRUE, own) for own in (a, b))
    by_presence = partial(binary, sign, has_a, has_b)
    holds: Bool = choose(relative(has_a & has_b), lambda: binary(sign, chosen(x), chosen(y)), by_presence)
    return holds


def _is_text(value: Any) -> bool:
    return isinstance(value, str) or value is Opaque.TEXT


def binary(sign: str, a: Any, b: Any) -> Any:
    if sign in ("==", "!="):
        return equal(a, b) if sign == "==" else ~equal(a, b)
    if isinstance(a, Case) and isinstance(b, Case) and sign in BITWISE and a.enum.has_flags:
        return a.bitwise(BITWISE[sign], b)
    if isinstance(a, Bool) and isinstance(b, Bool) and sign in BITWISE:
        # As a condition it is then plain logic again, which is what shows that `flag |= test` keeps a flag set.
        return as_integer(BITWISE[sign](truth(a), truth(b)))
    if (left := as_integer(a)) and (right := as_integer(b)):
        return combine(sign, left, right)
    if sign in ORDERINGS and (isinstance(a, Maybe) or isinstance(b, Maybe)):
        return _order_of_optionals(sign, a, b)
    if isinstance(a, Cursor):
        return _of_cursor(sign, a, b)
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
    if (a is Opaque.STREAM and sign == "<<") or (sign == "+" and _is_text(a) and _is_text(b)):
        return a if sign == "<<" else Opaque.TEXT
    if isinstance(a, AffineExpr):
        return call(f"operator{sign}", [a, b])
    raise Unsupported(f"`{sign}` of these operands has no model")


def dereferenced(operand: Any) -> Any:
    """`*operand`. An lvalue where C++ gives one."""
    if isinstance(pointer := loaded(operand), Maybe):
        return Held(operand) if isinstance(operand, Reference) and operand.roots else pointer.read()
    if isinstance(pointer, Cursor):
        return pointer.range.at(pointer.position)
    pointer = present(pointer, "following a pointer")
    return pointer.target if isinstance(pointer, Pointer) else pointer


def _is_plain_number(value: Any) -> bool:
    """A case of an enum that has no operators of its own."""
    return is_unscoped(value) and value.enum.number(BITMASK_MARK) is None


def unary(sign: str, a: Any) -> Any:
    if sign == "!":
        return a == 0 if isinstance(a, APInt) else ~truth(a)
    if sign == "~" and isinstance(a, Case | APInt) and not _is_plain_number(a):
        return a.bitwise(Bool.__invert__) if isinstance(a, Case) else ~a
    if sign == "-" and isinstance(a, APInt | APFloat | float):
        return -a
    if sign in ("+", "-", "~") and (number := as_integer(a)):
        return combine("^", number, INT.of(-1)) if sign == "~" else combine(sign, INT.of(0), number)
    raise Unsupported(f"`{sign}` of this operand has no model")

"""`matchPattern`, and its matchers."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any

from attrs import frozen

from verify.base.errors import Unsupported
from verify.cpp.api.classes import isa, narrowed
from verify.cpp.api.conversions import AP_SINT, truth, type_of
from verify.cpp.api.edits import edits
from verify.cpp.api.getters import constant_of
from verify.cpp.api.operands import all_operands
from verify.cpp.api.operators import equal
from verify.cpp.api.overloads import Operand, call, declare
from verify.cpp.library.numbers import extended
from verify.cpp.values.conditions import relative
from verify.cpp.values.cpp_types import AUTO, INT64_T, Category, CppType
from verify.cpp.values.flow import choose
from verify.cpp.values.integers import INT64, Integer
from verify.cpp.values.machine import loaded
from verify.cpp.values.merging import Nullable, not_null, presence
from verify.cpp.values.objects import APSInt, FoldResult, Function, Maybe, Pointer, Producer, Struct
from verify.ir.attributes import Attribute
from verify.ir.ssa import Operation, Value
from verify.model.apfloat import APFloat
from verify.model.apint import APInt
from verify.model.matchers import is_matched_as_number
from verify.smt.terms.values import FALSE, TRUE, Bool, BoolLike, all_of, boolean


@frozen
class Matcher:
    """What `m_Zero()` and its like give, for `matchPattern` to apply."""

    of_value: Callable[[Value], Bool]
    of_attribute: Callable[[Attribute], Bool] | None = None


def _where(condition: Bool, test: Callable[[], BoolLike]) -> Bool:
    holds: Bool = choose(relative(condition), lambda: boolean(test()), lambda: FALSE)
    return holds


def _as_matcher(given: Any) -> Matcher:
    """Any object with a method `match` is one."""
    if isinstance(own := loaded(given), Matcher):
        return own
    if not isinstance(own, Struct) or own.type.category is not Category.RECORD:
        raise Unsupported("this matcher has no model")

    def test(subject: Any) -> Bool:
        return truth(own.type.definition.call(given, "match", [subject]))

    def of_value(value: Value) -> Bool:
        has_op = value.resolved().has_defining_op()
        return test(value.resolved().producer or Producer(value, may_be_null=False)) if has_op else FALSE

    return Matcher(of_value, test)


def _match_operand(op: Operation, index: Integer, matcher: Any) -> Bool:
    return _as_matcher(matcher).of_value(call(".getOperand", [op, index]))


def _match(operand: Any, given: Any) -> Bool:
    matcher = _as_matcher(given)
    is_present, handle = presence(subject := loaded(operand))
    if isinstance(handle, Attribute) and (test := matcher.of_attribute):
        return _where(is_present, lambda: test(handle))
    # A null attribute fails to match, and a null value or op crashes.
    if handle is None:
        category = type_of(operand).category
        if category is Category.ATTRIBUTE or (isinstance(subject, Nullable) and isinstance(subject.handle, Attribute)):
            return FALSE
        if category is Category.AUTO:
            raise Unsupported("whether this null handle is a value or an attribute is not known")
    if isinstance(handle := not_null(subject), Producer):
        handle = handle.value if not handle.may_be_null or handle.value.resolved().has_defining_op() else not_null(None)
    if isinstance(handle, Operation):
        return matcher.of_value(handle.results[0]) if handle.results else FALSE
    if not isinstance(handle, Value):
        raise Unsupported("only a value, an op or a constant can be matched")
    return matcher.of_value(edits().inspected(handle))


def _of_constant(test: Callable[[Attribute], Bool], is_of_numbers: bool = False) -> Matcher:
    def of_value(value: Value) -> Bool:
        is_constant, attribute = presence(constant_of(value))
        return _where(is_constant & (is_matched_as_number(value) | (not is_of_numbers)), lambda: test(attribute))

    return Matcher(of_value, test)


def _of_integer(test: Callable[[APInt], BoolLike]) -> Matcher:
    return _of_constant(lambda a: _where(a.holds_one_integer, lambda: test(APInt(a.first))), is_of_numbers=True)


def _of_float(test: Callable[[APFloat], BoolLike]) -> Matcher:
    def holds(attribute: Attribute) -> Bool:
        return _where(attribute.holds_one_float, lambda: test(APFloat.of(attribute.first, attribute.type.element)))

    return _of_constant(holds, is_of_numbers=True)


def _exactly(number: float) -> Matcher:
    return _of_float(lambda found: found.is_exactly(number))


def _bind(variable: Pointer, found: Any) -> Bool:
    target = variable.target
    if isinstance(found, APInt) and type_of(target) == AP_SINT:
        found = APSInt(found, target.get().is_unsigned)
    target.set(found)
    return TRUE


def _bind_constant(variable: Pointer, attribute: Attribute) -> Bool:
    if (wanted := variable.target.type) is AUTO:
        raise Unsupported("m_Constant needs a variable whose class is declared")
    is_one, view = presence(narrowed(wanted, attribute))
    return _where(is_one, lambda: _bind(variable, view))


def _of_op(classes: tuple[CppType, ...], *given: Any) -> Matcher:
    """It tries every operand, even after one has failed."""
    matchers = list(map(_as_matcher, given))

    def holds(value: Value) -> Bool:
        if not matchers:
            return isa(classes[:1], Producer(value), may_be_null=True)
        is_one, op = presence(narrowed(classes[0], Producer(value)))
        if op is None:
            return is_one
        operands = all_operands(op).listed()
        pairs = zip(matchers, operands, strict=False)
        return _where(is_one & (len(operands) == len(matchers)), lambda: all_of([m.of_value(v) for m, v in pairs]))

    return Matcher(holds)


def _constant_int(entry: FoldResult) -> Maybe:
    """Where the source of `getConstantIntValue` is not at hand."""
    attribute = entry.attribute if entry.value is None or not entry.is_value else entry.value.attribute
    is_number = (
        attribute.holds_one_integer & is_matched_as_number(entry.value)
        if entry.value and entry.is_value
        else attribute.is_integer
    )
    number = choose(relative(is_number), lambda: extended(INT64, APInt(attribute.first)), lambda: INT64.of(0))
    return Maybe(number, INT64_T, is_number)


declare(FoldResult)({"getConstantIntValue": _constant_int})
declare(FoldResult, Integer)(
    {"isConstantIntValue": lambda entry, number: equal(_constant_int(entry), number.to(INT64))}
)
declare(Operand, Operand)({"matchPattern": _match})
declare(Operation, Integer, Operand)({"detail::matchOperandOrValueAtIndex": _match_operand})
declare(Function)(
    {
        "constant_int_predicate_matcher::constant_int_predicate_matcher": lambda test: _of_integer(
            lambda number: truth(test.call(number))
        )
    }
)
declare(Matcher, Operand)({".match": lambda matcher, subject: _match(subject, matcher)})
declare(tuple, ...)({"m_Op<>": _of_op})
declare(CppType)({"op_matcher::op_matcher": lambda own: _of_op(own.arguments)})
declare(Value)({"matchers::m_Val": lambda wanted: Matcher(lambda value: equal(value, wanted))})
declare()(
    {
        "matchers::m_Any": lambda: Matcher(lambda _: TRUE),
        "m_Constant": lambda: _of_constant(lambda _: TRUE),
        "m_Zero": lambda: _of_integer(lambda number: number == 0),
        "m_NonZero": lambda: _of_integer(lambda number: number != 0),
        "m_One": lambda: _of_integer(lambda number: number.equals_unsigned(1)),
        "m_AnyZeroFloat": lambda: _of_float(lambda number: number.is_zero),
        "m_NaNFloat": lambda: _of_float(lambda number: number.is_nan),
        "m_PosZeroFloat": partial(_exactly, 0.0),
        "m_NegZeroFloat": partial(_exactly, -0.0),
        "m_OneFloat": partial(_exactly, 1.0),
        "m_PosInfFloat": partial(_exactly, inf),
        "m_NegInfFloat": partial(_exactly, -inf),
    }
)
declare(Pointer)(
    {
        "matchers::m_Any": lambda variable: Matcher(partial(_bind, variable)),
        "m_Constant": lambda variable: _of_constant(partial(_bind_constant, variable)),
        "m_ConstantInt": lambda variable: _of_integer(partial(_bind, variable)),
        "m_ConstantFloat": lambda variable: _of_float(partial(_bind, variable)),
    }
)

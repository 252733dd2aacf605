"""`matchPattern`, and the matchers of constants."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any

from attrs import frozen

from verify.base.errors import Unsupported
from verify.cpp.classes import narrowed
from verify.cpp.integers import INT64, Integer
from verify.cpp.library.numbers import extended
from verify.cpp.objects import Maybe, Producer, Variable
from verify.cpp.operators import equal
from verify.cpp.overloads import declare
from verify.ir.attributes import Attribute
from verify.ir.ssa import Operation, Value
from verify.model.apfloat import APFloat
from verify.model.apint import APInt
from verify.model.matchers import constant_int, is_matched_as_number
from verify.smt.terms.values import Bool, BoolLike, boolean


@frozen
class Matcher:
    """What `m_Zero()` and its like give, for `matchPattern` to apply."""

    test: Callable[[Attribute], BoolLike]
    """Of a constant."""
    is_of_numbers: bool = False


def _match(subject: Any, matcher: Matcher) -> Bool:
    if isinstance(subject, Producer) and not subject.may_be_null:
        subject = subject.value
    if isinstance(subject, Operation):
        subject = subject.results[0]
    if isinstance(subject, Value):
        is_seen = subject.is_constant & (is_matched_as_number(subject) | (not matcher.is_of_numbers))
        return boolean(bool(is_seen) and matcher.test(subject.attribute))
    # A null attribute would fail to match, and a null op crash.
    if not isinstance(subject, Attribute):
        raise Unsupported("only a value, a named op or a constant can be matched")
    return boolean(matcher.test(subject))


def _of_integer(test: Callable[[APInt], BoolLike]) -> Matcher:
    return Matcher(lambda a: bool(a.holds_one_integer) and test(APInt(a.first)), is_of_numbers=True)


def _of_float(test: Callable[[APFloat], BoolLike]) -> Matcher:
    return Matcher(lambda a: bool(a.holds_one_float) and test(APFloat.of(a.first, a.type.element)), is_of_numbers=True)


def _exactly(number: float) -> Matcher:
    return _of_float(lambda found: found.is_exactly(number))


def _bind(variable: Variable, found: Any) -> bool:
    if found is not None:
        variable.value = found
    return found is not None


def _constant_int(value: Value) -> Maybe:
    number = constant_int(value)
    return Maybe(None if number is None else extended(INT64, number), "int64_t")


declare(Value)({"getConstantIntValue": _constant_int})
declare(Value, Integer)({"isConstantIntValue": lambda value, number: equal(_constant_int(value), number.to(INT64))})
declare(object, Matcher)({"matchPattern": _match})
declare(Matcher, object)({".match": lambda matcher, subject: _match(subject, matcher)})
declare()(
    {
        "m_Constant": lambda: Matcher(lambda _: True),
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
declare(Variable)(
    {
        "m_Constant": lambda variable: Matcher(lambda a: _bind(variable, narrowed(variable.declared, a))),
        "m_ConstantInt": lambda variable: _of_integer(partial(_bind, variable)),
        "m_ConstantFloat": lambda variable: _of_float(partial(_bind, variable)),
    }
)

"""Casts, `LogicalResult`, optionals, tuples and `TypeSwitch`."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from attrs import evolve, frozen

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.cpp.api import classes, conversions
from verify.cpp.api.conversions import converted, truth, type_of
from verify.cpp.api.operators import dereferenced, equal, unary
from verify.cpp.api.overloads import Operand, changed, declare
from verify.cpp.values import cpp_types as types
from verify.cpp.values.conditions import insist, relative
from verify.cpp.values.cpp_types import AUTO, VOID, Category, Constant, CppType
from verify.cpp.values.flow import choose
from verify.cpp.values.integers import Integer
from verify.cpp.values.machine import Cell, Reference, loaded
from verify.cpp.values.merging import UNSET, chosen, presence
from verify.cpp.values.objects import APSInt, Function, Logical, Maybe, Opaque, Struct, member_of
from verify.cpp.values.vectors import Vector
from verify.model.apfloat import APFloat
from verify.model.apint import APInt
from verify.smt.terms.values import FALSE, TRUE, Bool, context


@frozen(eq=False)
class Switch:
    """A `TypeSwitch`, with the result of the case that has matched, if one has."""

    subject: Any
    result_type: CppType
    is_done: Bool = FALSE
    result: Any = None


def _case(wanted: tuple[CppType, ...], switch: Switch, function: Function) -> Switch:
    """With no class, it is the default."""
    for each in wanted or (None,):
        if relative(~switch.is_done).is_possible:
            applies, subject = (
                (TRUE, switch.subject) if each is None else presence(classes.dyn_cast(each, switch.subject))
            )

            def run() -> Any:
                result = function.call(subject)
                return None if switch.result_type is VOID else converted(result, switch.result_type)

            result = choose(
                relative(applies & ~switch.is_done), run, lambda: switch.result if switch.is_done.is_possible else UNSET
            )
            switch = evolve(switch, is_done=switch.is_done | applies, result=result)
    return switch


def switch_result(switch: Switch) -> Any:
    insist(switch.is_done, "a TypeSwitch without a default must have a case that matches", latent=True)
    return switch.result


def _value_or(maybe: Maybe, otherwise: Any) -> Any:
    # What a native gives says nothing of its type.
    item = maybe.item if maybe.item is not AUTO else type_of(otherwise)
    item = types.INT64_T if maybe.item is AUTO and item.category is Category.INTEGER else item
    return choose(relative(maybe.is_present), lambda: chosen(maybe.held), lambda: converted(otherwise, item))


def _limit(end: str, given: tuple[CppType, ...]) -> Integer:
    if given[0].category is not Category.INTEGER:
        raise Unsupported(f"the limits of {given[0]} have no model")
    limit: Integer = given[0].definition.of(getattr(given[0].definition, end))
    return limit


def _cast_if_present(wanted: tuple[CppType, ...], subject: Any) -> Any:
    is_present, handle = presence(subject)
    return choose(is_present, lambda: classes.cast(wanted[0], handle), lambda: None)


def _logical(make: Callable[[Bool], Bool], given: Any = TRUE) -> Logical:
    return Logical(make(truth(given)).term)


def _unreachable(*_: Any) -> None:
    insist(FALSE, "llvm_unreachable must not be reached", latent=True)


def _swap(a: Reference, b: Reference) -> None:
    first, second = a.get(), b.get()
    a.set(second)
    b.set(first)


def _moved(operand: Any) -> Any:
    """What a move leaves in a variable depends on who takes it, so reading that has no model."""
    value = loaded(operand)
    is_container = (isinstance(value, Vector) and not value.is_view) or type_of(value).category is Category.RECORD
    if isinstance(operand, Cell) and (is_container or isinstance(value, APInt | APSInt | APFloat)):
        operand.set(UNSET)
    return value


def _item_of_tuple(which: tuple[Any, ...], operand: Any) -> Any:
    if not isinstance(loaded(operand), Struct) or not isinstance(which[0], Constant):
        raise Unsupported("`get` has a model for a tuple and a position")
    return member_of(operand, which[0].number)


def _absolute(number: Integer) -> Any:
    return choose(relative(number.value < 0), partial(unary, "-", number), partial(unary, "+", number))


def _require_unreserved(key: Any) -> None:
    """A `DenseMap` marks its empty and its erased buckets with two keys."""
    if isinstance(key, Integer):
        kind = key.kind
        erased = kind.low if kind.signed and kind.bits < 64 else kind.high - 1
        claim = "a DenseMap or DenseSet must not be given a key that it reserves"
        require((key.value != kind.high) & (key.value != erased), claim, lambda: key.value, latent=True)


_SUCCESS = {
    "success LogicalResult::success": partial(_logical, lambda holds: holds),
    "failure LogicalResult::failure": partial(_logical, lambda holds: ~holds),
}

declare(tuple, object)(
    {
        "isa<> .isa<>": classes.isa,
        "isa_and_nonnull<> isa_and_present<>": lambda wanted, x: classes.isa(wanted, x, may_be_null=True),
        "cast<> .cast<>": lambda wanted, x: classes.cast(wanted[0], x),
        "cast_or_null<> cast_if_present<>": _cast_if_present,
        "dyn_cast<> .dyn_cast<>": lambda wanted, x: classes.dyn_cast(wanted[0], x),
        "dyn_cast_or_null<> dyn_cast_if_present<> .dyn_cast_or_null<>": lambda wanted, x: classes.narrowed(
            wanted[0], x
        ),
    }
)
declare(Operand)({"move": _moved})
declare(tuple, Operand)({"get<>": _item_of_tuple, "forward<>": lambda _, operand: operand})
declare()(_SUCCESS | {"dbgs errs outs LDBG": lambda: Opaque.STREAM})
declare(object)(
    {
        **_SUCCESS,
        "succeeded .succeeded": truth,
        "failed .failed": lambda x: ~truth(x),
        "llvm_unreachable": _unreachable,
        "report_fatal_error": lambda _: insist(FALSE, "report_fatal_error must not be reached"),
        "requireUnreservedKey": _require_unreserved,
        "forkedOn": lambda condition: bool(context() & truth(condition)),
        "make_optional": lambda x: Maybe(x, type_of(x), TRUE),
        "to_string": lambda _: Opaque.TEXT,
    }
)
declare(object, ...)(
    {
        ".emitError .emitOpError emitError": lambda *_: Opaque.STREAM,
        ".notifyMatchFailure": lambda *_: Logical(FALSE.term),
    }
)
declare(Maybe)({".has_value": truth})
declare(changed(Maybe))({".value": dereferenced, ".reset": lambda own: own.set(Maybe(None, own.get().item))})
declare(Maybe, object)({".value_or": _value_or})
declare(...)({"make_pair make_tuple": lambda *items: Struct.tuple_of(*map(loaded, items)), "tie": Struct.tuple_of})
declare(Reference, Reference)({"swap": _swap})
declare(object, object)({".equals": equal})
declare(Integer)({"abs": _absolute})
declare(tuple)({"numeric_limits::min<>": partial(_limit, "low"), "numeric_limits::max<>": partial(_limit, "high")})
declare(str)({".empty": lambda text: text == '""', ".str .strref .getValue": lambda text: text})
declare(CppType, object)({"TypeSwitch::TypeSwitch": lambda own, subject: Switch(subject, (*own.arguments, VOID)[1])})
declare(tuple, Switch, Function)({".Case<>": _case})
declare(Switch, Function)(
    {
        ".Case": lambda switch, function: _case(function.parameters[:1] or (AUTO,), switch, function),
        ".Default": lambda switch, function: _case((), switch, function).result,
    }
)
conversions.proxies[Switch] = switch_result

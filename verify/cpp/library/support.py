"""Casts, `LogicalResult`, optionals, and the algorithms on ranges."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.small_vector import SmallVector, count
from verify.cpp import classes
from verify.cpp.attribute_views import entries_of
from verify.cpp.conversions import converted, truth
from verify.cpp.integers import KINDS, UINT64, Integer, common_kind
from verify.cpp.objects import Function, Maybe, Stored, unqualified
from verify.cpp.operators import equal, unary
from verify.cpp.overloads import declare, from_model
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, all_of, any_of


def items(sequence: Any) -> Iterator[Any]:
    sequence = entries_of(sequence) if isinstance(sequence, Stored) else sequence
    if not isinstance(sequence, list | SmallVector):
        raise Unsupported("this range has no model")
    return map(from_model, sequence)


def _any(sequence: Any, test: Function, wanted: bool = True) -> bool:
    return any(truth(test.call(item)) == wanted for item in items(sequence))


def _all_equal(sequence: Any) -> Bool:
    listed = list(items(sequence))
    return all_of(equal(listed[0], item) for item in listed[1:])


def _item(listed: list[Any], index: Integer) -> Any:
    require(index.value.indexes(len(listed)), "a list index must be below the size")
    return listed[int(index.int64)]


def _value_or(maybe: Maybe, otherwise: Any) -> Any:
    if maybe.held is not None:
        return maybe.held
    return converted(otherwise, maybe.declared or ("int64_t" if isinstance(otherwise, Integer) else "auto"))


def _chosen(choose: Callable[[Int, Int], Int], a: Integer, b: Integer) -> Integer:
    """Both have one type, or it would not compile."""
    kind = a.kind if a.kind == b.kind else common_kind(a, b)
    return Integer(choose(a.value, b.value), kind, a.may_be_wider and b.may_be_wider)


def _limit(end: str, names: tuple[str, ...]) -> Integer:
    if (kind := KINDS.get(unqualified(names[0]))) is None:
        raise Unsupported(f"the limits of {names[0]} have no model")
    return kind.of(getattr(kind, end))


declare(tuple, object)(
    {
        "isa<> .isa<>": classes.isa,
        "isa_and_nonnull<> isa_and_present<>": lambda names, x: classes.isa(names, x, may_be_null=True),
        "cast<> .cast<>": lambda names, x: classes.cast(names[0], x),
        "cast_or_null<> cast_if_present<>": lambda names, x: classes.cast(names[0], x) if truth(x) else None,
        "dyn_cast<> .dyn_cast<>": lambda names, x: classes.dyn_cast(names[0], x),
        "dyn_cast_or_null<> dyn_cast_if_present<> .dyn_cast_or_null<>": lambda names, x: classes.narrowed(names[0], x),
        "static_cast<>": lambda names, x: converted(x, names[0]),
    }
)
declare(tuple, SmallVector)({"ArrayRef<>": lambda names, shape: converted(shape, f"ArrayRef<{names[0]}>")})
declare()({"success LogicalResult::success": lambda: TRUE, "failure LogicalResult::failure": lambda: FALSE})
declare(object)(
    {
        "success LogicalResult::success succeeded .succeeded": truth,
        "failure LogicalResult::failure failed .failed": lambda x: ~truth(x),
        "assert": lambda x: require(truth(x), "an assertion must hold", latent=True),
        "all_equal": _all_equal,
    }
)
declare(object, object, object)({".notifyMatchFailure": lambda *_: FALSE})
declare(Maybe)({".has_value": truth, ".value": Maybe.read})
declare(Maybe, object)({".value_or": _value_or})
declare(object, Function)(
    {
        "any_of": _any,
        "count_if": lambda sequence, test: sum(bool(truth(test.call(item))) for item in items(sequence)),
        "none_of": lambda sequence, test: not _any(sequence, test),
        "all_of": lambda sequence, test: not _any(sequence, test, wanted=False),
    }
)
declare(object, object)(
    {
        ".equals equal_to": equal,
        "is_contained": lambda sequence, x: any_of(equal(item, x) for item in items(sequence)),
        "count": lambda sequence, x: Integer(count(equal(item, x) for item in items(sequence))),
    }
)
declare(list)(
    {
        ".size": lambda listed: UINT64.of(len(listed)),
        ".empty": lambda listed: not listed,
        ".front": lambda listed: _item(listed, UINT64.of(0)),
        ".back": lambda listed: _item(listed[::-1], UINT64.of(0)),
    }
)
declare(list, Integer)({"[]": _item})
declare(SmallVector)(
    {
        ".size": lambda vector: Integer(vector.length, UINT64),
        ".empty": lambda vector: vector.empty,
        ".front": SmallVector.front,
        ".back": SmallVector.back,
    }
)
declare(SmallVector, Integer)({"[]": lambda vector, index: vector[index.int64]})
declare(Integer, Integer)({"min": partial(_chosen, Int.min), "max": partial(_chosen, Int.max)})
declare(Integer)({"abs": lambda number: unary("-" if number.value < 0 else "+", number)})
declare(tuple)({"numeric_limits::min<>": partial(_limit, "low"), "numeric_limits::max<>": partial(_limit, "high")})

"""What rule code gets in the place of those functions of Python's that could bypass forking.

Each is its original, except on what would give a wrong answer about the IR.
"""

from __future__ import annotations

import functools
import inspect
import operator
import os
import sys
import time
from collections.abc import Callable
from datetime import date, datetime
from random import Random
from types import BuiltinFunctionType, FunctionType, MethodType, MethodWrapperType, ModuleType, WrapperDescriptorType
from typing import Any, TypeVar

from verify.base.callbacks import keep_unchanged, note_change
from verify.base.small_vector import SmallVector
from verify.base.state import Snapshot, is_engines, is_rules
from verify.ir.affine import AffineMap
from verify.ir.mixed import Mixed
from verify.ir.ssa import Operation, Value, workspace
from verify.ir.types import Type
from verify.smt.terms.refusals import refuse, rule_is_running
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import Bool, Int

ACTS_FOR_RULES = True

T = TypeVar("T")
Function = Callable[..., Any]

FUNCTION_TYPES = frozenset(
    {type, FunctionType, BuiltinFunctionType, MethodType, MethodWrapperType, WrapperDescriptorType}
)
_ASK_THE_IR = "use `isa`, or `defining_op`"
_INTERNAL: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("__class__", "__dict__"), Symbolic),
    **dict.fromkeys(("term", "is_constant", "is_possible"), (Bool, Int)),
    **dict.fromkeys(("producer", "asked_constant", "constant_op", "has_other_uses"), Value),
    **dict.fromkeys(("fields", "label", "origin", "user", "unused"), Operation),
    "name": (Type, Value, AffineMap),
    "operand": Mixed,
    "slots": SmallVector,
}
"""Members that tell how far the engine has got, and nothing about the input, with the classes that have them."""


def is_symbolic(value: object) -> bool:
    return isinstance(value, Symbolic) and rule_is_running()


def _concrete(value: T, what: str, advice: str = _ASK_THE_IR) -> T:
    if is_symbolic(value):
        refuse(f"{what} bypasses forking; {advice}")
    return value


def identified(value: T) -> T:
    return _concrete(value, "`is`", "use `==`, except with None")


def is_(a: object, b: object) -> bool:
    """No IR is None, or a bare `object()` that marks a missing argument."""
    if a is None or b is None or object in (type(a), type(b)):
        return a is b
    return identified(a) is identified(b)


def is_not(a: object, b: object) -> bool:
    return not is_(a, b)


def invert(operand: Any) -> Any:
    """`~`, except that of a Python `bool` it is the negation. Python's own gives -1 or -2, which are both true."""
    return not operand if isinstance(operand, bool) else ~operand


def may_be_internal(member: str) -> bool:
    return member in _INTERNAL or (member.startswith("_") and not member.endswith("__"))


def read(owner: T, member: str) -> T:
    is_checked = may_be_internal(member) and is_symbolic(owner)
    if is_checked and (isinstance(owner, _INTERNAL[member]) if member in _INTERNAL else is_engines(type(owner))):
        refuse(f"`.{member}` is the engine's own, and bypasses forking; use `==`, `isa` or `defining_op`")
    return owner


def written(owner: T, member: str) -> T:
    """A change to one of the rule's own objects is found by a `Snapshot`."""
    if not rule_is_running():
        return owner
    if isinstance(owner, Operation) and (member in owner.signature or is_engines(type(owner))):
        refuse(f"an op is not changed by assignment; return `op.updated({member}=...)`")
    if isinstance(owner, type | FunctionType | ModuleType):
        is_foreign = not is_rules(owner)
    elif (is_foreign := is_engines(type(owner))) and not isinstance(owner, Symbolic) and hasattr(owner, member):
        # A native answers through the `.value` of a pointer.
        note_change(f".{member}")
        return owner
    if is_foreign:
        refuse(f"a rule cannot set `.{member}` of what is not its own; use a local variable")
    return owner


def _has(owner: object, member: str) -> bool:
    return inspect.getattr_static(owner, member, _has) is not _has


def _has_field(op: object, member: str, what: str) -> bool:
    """The class of an op is the same on a whole path. Any other object has all its members, whatever it stands for."""
    if not isinstance(op, Operation):
        refuse(f"{what} bypasses forking; {_ASK_THE_IR}")
    if not any(_has(each, member) for each in (op, *workspace().registry.values())):
        refuse(f"{what} hides that no op has `.{member}`")
    return _has(op, member)


def _hasattr(owner: object, member: str) -> bool:
    if is_symbolic(owner) and not member.startswith("__"):
        return _has_field(owner, member, "`hasattr`")
    return _getattr(owner, member, _has) is not _has


def _getattr(owner: object, member: str, *default: object) -> Any:
    if default and is_symbolic(owner) and not member.startswith("__"):
        is_there = _has(owner, member) or _has_field(owner, member, f"a default for `.{member}`")
        return getattr(read(owner, member), member) if is_there else default[0]
    try:
        found = getattr(read(owner, member), member)
    except AttributeError as error:
        # A property of the rule's own may have asked the IR for what it does not have.
        if not default or (error.obj is not owner and is_symbolic(error.obj)):
            raise
        return default[0]
    if isinstance(owner, ModuleType) and is_rules(owner):
        keep_unchanged(member, found)
    return found


def _attrgetter(*paths: str) -> Function:
    def get(owner: object) -> Any:
        found = tuple(functools.reduce(_getattr, path.split("."), owner) for path in paths)
        return found if paths[1:] else found[0]

    is_checked = any(may_be_internal(member) for path in paths for member in path.split("."))
    return functools.partial(get) if is_checked else operator.attrgetter(*paths)


def _type(*args: Any, **options: Any) -> Any:
    if len(args) == 3:
        return type(args[0], args[1], {"__module__": sys._getframe(1).f_globals.get("__name__"), **args[2]}, **options)
    return type(*(_concrete(each, "`type`") for each in args), **options)


def _vars(*owner: object) -> Any:
    return vars(_concrete(owner[0], "`vars`", "name the member")) if owner else sys._getframe(1).f_locals


def _singledispatch(function: Function) -> Function:
    dispatching = functools.singledispatch(function)

    @functools.wraps(dispatching)
    def call(first: object, /, *args: Any, **options: Any) -> Any:
        return dispatching(_concrete(first, "`singledispatch`"), *args, **options)

    return call


def _cached(function: Function, decorator: Function) -> Function:
    """What one path has learnt about the IR is false on the next, and a call that is skipped checks no precondition."""
    remembering = decorator(function)

    @functools.wraps(function)
    def call(*args: Any, **options: Any) -> Any:
        if not rule_is_running():
            return remembering(*args, **options)
        reached = Snapshot().add("", function, args, options)
        result = (function if reached.holds_symbolic or reached.reaches_api else remembering)(*args, **options)
        keep_unchanged(f"{getattr(function, '__name__', 'a cached function')}()", result)
        return result

    vars(call).update({name: getattr(remembering, name) for name in ("cache_clear", "cache_info", "cache_parameters")})
    return call


def _lru_cache(maxsize: Any = 128, typed: bool = False) -> Function:
    if callable(maxsize):
        return _cached(maxsize, functools.lru_cache(typed=typed))
    return functools.partial(_cached, decorator=functools.lru_cache(maxsize, typed))


_STAND_INS: dict[object, Function] = {
    id: lambda value: id(_concrete(value, "`id`", "use `==`")),
    isinstance: lambda value, classes: isinstance(_concrete(value, "`isinstance`"), classes),
    type: _type,
    vars: _vars,
    hasattr: _hasattr,
    getattr: _getattr,
    setattr: lambda owner, member, value: setattr(written(owner, member), member, value),
    delattr: lambda owner, member: delattr(written(owner, member), member),
    operator.attrgetter: _attrgetter,
    operator.is_: is_,
    operator.is_not: is_not,
    **dict.fromkeys((operator.inv, operator.invert, int.__invert__, bool.__invert__), invert),
    **{truth.__invert__: functools.partial(invert, truth) for truth in (False, True)},
    functools.singledispatch: _singledispatch,
    functools.cache: _lru_cache(None),
    functools.lru_cache: _lru_cache,
}

_CLOCKS = ("time", "monotonic", "perf_counter", "process_time", "thread_time")
_UNREPEATABLE = {
    *(getattr(time, clock + unit) for clock in _CLOCKS for unit in ("", "_ns")),
    *(time.localtime, time.gmtime, time.ctime, time.strftime, date.today, datetime.today, datetime.now),
    *(os.urandom, os.getpid, os.times, input),
}


def _is_unrepeatable(function: Function) -> bool:
    return (
        function in _UNREPEATABLE
        or isinstance(getattr(function, "__self__", None), Random)
        or getattr(function, "__module__", None) in ("secrets", "uuid")
    )


def stand_in(function: Function) -> Function:
    """`function` is of one of `FUNCTION_TYPES`, so that it can be hashed."""
    if rule_is_running() and _is_unrepeatable(function):
        refuse(f"`{function.__name__}` gives another answer each time; a rule must depend on the IR alone")
    return _STAND_INS.get(function, function)

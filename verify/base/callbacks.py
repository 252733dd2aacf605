"""Calls rule code, and sees to it that it changes nothing but the IR.

A rule is run again for each path, and a function that it gives to `when` or to a list method runs whether or not the
C++ would run it. So whatever else either leaves behind would be read on a path where it never happened.
"""

from __future__ import annotations

from collections.abc import Callable
from contextvars import ContextVar
from functools import cached_property, update_wrapper
from types import FunctionType
from typing import Any, ClassVar, NoReturn

from verify.base.context import ir_context
from verify.base.errors import RuleError
from verify.base.state import Snapshot, is_engines
from verify.smt.terms.refusals import Refusal, failures, refuse

ACTS_FOR_RULES = True

_lasting: ContextVar[Snapshot] = ContextVar("lasting state")
"""What outlives the run of the innermost `RuleFunction`."""

_is_in_callback: ContextVar[bool] = ContextVar("callback", default=False)


class RuleFunction:
    """A function by which the engine enters rule code: a rule, a native, or the verifier or meaning of an op."""

    leaks: ClassVar[int] = 0
    """How many runs have left something behind. After one, its file is no longer as it was loaded."""

    def __init__(self, function: Callable[..., Any], owner: type | None = None) -> None:
        update_wrapper(self, function)
        self._function, self._owner = function, owner

    def __getattr__(self, name: str) -> Any:
        return getattr(self._function, name)

    @cached_property
    def _as_loaded(self) -> Snapshot:
        return Snapshot().add("self", self._function, self._owner)

    def __call__(self, *args: Any, **options: Any) -> Any:
        state = Snapshot(self._as_loaded)
        noted: list[BaseException] = []
        tokens = failures.set(noted), _lasting.set(state), _is_in_callback.set(False)
        try:
            result = self._function(*args, **options)
        except BaseException as error:
            noted.append(error)
        failures.reset(tokens[0])
        _lasting.reset(tokens[1])
        _is_in_callback.reset(tokens[2])
        if (variable := state.changed()) is not None:
            RuleFunction.leaks += 1
            if not noted or not isinstance(noted[0], Refusal):
                raise RuleError(f"a run changes `{variable}`, which outlives it; a rule must depend on the IR alone")
        if not noted:
            return result
        if isinstance(first := noted[0], Refusal):
            raise RuleError(str(first), place=first.place).with_traceback(first.__traceback__)
        raise first


def keep_unchanged(name: str, *objects: object) -> None:
    """For what outlives the run, and is found only while it goes on."""
    if (state := _lasting.get(None)) is not None:
        state.add(name, *objects)


def _refuse_change(variable: str) -> NoReturn:
    refuse(
        f"a function given to `when`, a list method or a constant folder changes `{variable}`, which is outside it; "
        "use `if` or `for`"
    )


def note_change(variable: str) -> None:
    """For a change that a `Snapshot` would not see."""
    if _is_in_callback.get():
        _refuse_change(variable)


def _call(function: Callable[..., Any], args: tuple[Any, ...], with_vectors: bool) -> Any:
    if isinstance(function, FunctionType) and is_engines(function) and "__wrapped__" not in vars(function):
        return function(*args)
    if (noted := failures.get()) is None:
        # A constant's elements are computed when they are read, which may be after the rule has returned.
        return RuleFunction(_call)(function, args, with_vectors)
    state = Snapshot(_lasting.get(), with_vectors=with_vectors).add("self", function, *args)
    token = _is_in_callback.set(True)
    try:
        result = function(*args)
    except BaseException as error:
        # Were it caught, the rule would go on as if the C++ had taken this branch.
        noted.append(error)
        raise
    finally:
        _is_in_callback.reset(token)
    if (variable := state.changed()) is not None:
        _refuse_change(variable)
    return result


def call_without_side_effects(function: Callable[..., Any], *args: Any, stands_for_many: bool = False) -> Any:
    """A `SmallVector` knows under which condition it is changed, but not how often if one call `stands_for_many`."""
    state = ir_context()
    state.callbacks += 1
    try:
        return _call(function, args, stands_for_many)
    finally:
        state.callbacks -= 1

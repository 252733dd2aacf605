"""Runs the functions that a rule gives to `when` and to the methods of a list.

They run whether or not the C++ would run them, which is harmless only if they change nothing but the IR.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from verify.ir.context import ir_context
from verify.ir.errors import RuleError


def _reachable(held: Any, seen: set[int]) -> Iterator[Any]:
    """`held`, and all that a function can reach through it by closures and Python's containers."""
    yield held
    if id(held) in seen:
        return
    seen.add(id(held))
    inner: list[Any] = []
    if isinstance(held, list | tuple | set):
        inner = list(held)
    elif isinstance(held, dict):
        inner = [*held, *held.values()]
    elif isinstance(getattr(held, "__self__", None), list | set | dict):
        inner = [held.__self__]
    elif code := getattr(held, "__code__", None):
        for cell in held.__closure__ or ():
            with suppress(ValueError):  # A variable that is not yet assigned.
                inner.append(cell.cell_contents)
        named = (held.__globals__.get(name) for name in code.co_names)
        inner += [*(held.__defaults__ or ()), *(value for value in named if not callable(value))]
    for each in inner:
        yield from _reachable(each, seen)


def call_without_side_effects(function: Callable[..., Any], *args: Any) -> Any:
    state = ir_context()
    is_ours = (getattr(function, "__module__", None) or "").startswith("verify.")
    before = [] if is_ours else list(_reachable(function, set()))
    state.callbacks += 1
    try:
        result = function(*args)
    finally:
        state.callbacks -= 1
    if not is_ours and list(map(id, before)) != list(map(id, _reachable(function, set()))):
        raise RuleError(
            "a function given to `when` or to a list method changes a variable outside it; use `if` or `for`"
        )
    return result

"""Python models of the C++ helpers that patterns in MLIR's own languages call."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, TypeVar

from attrs import field, frozen

from verify.base.callbacks import RuleFunction
from verify.base.errors import RuleError

if TYPE_CHECKING:
    from verify.cpp.source.generated import Ods

F = TypeVar("F", bound=Callable[..., Any])


@frozen
class Native:
    """A Python function that stands for the C++ helper of that name."""

    name: str
    function: Callable[..., Any]
    optional: bool = False


@frozen(eq=False)
class Natives:
    """What stands for the helpers that some C++ or PDL calls, in the order in which they are tried."""

    own: Mapping[str, Native] = field(factory=dict)
    """A user's."""
    source: Ods | None = None
    """The source file that includes the code, and its tree."""
    shipped: Mapping[str, Native] = field(factory=dict)

    def get(self, name: str) -> Native | None:
        return self.own.get(name) or self.shipped.get(name)


def by_name(natives: Iterable[Native]) -> dict[str, Native]:
    return {each.name: each for each in natives}


_defined: ContextVar[list[Native]] = ContextVar("natives")


@contextmanager
def collecting_natives() -> Iterator[list[Native]]:
    natives: list[Native] = []
    token = _defined.set(natives)
    try:
        yield natives
    finally:
        _defined.reset(token)


def native(name: str, *, optional: bool = False) -> Callable[[F], F]:
    """The function that patterns call `name`. With `optional`, C++ gets a `FailureOr` or a `std::optional`."""
    if not isinstance(name, str) or not re.fullmatch(r"\S+", name):
        raise RuleError('@native needs the name that patterns call it by, as in @native("isStatic")')

    def decorate(function: F) -> F:
        if not inspect.isfunction(function):
            raise RuleError("@native decorates a function")
        _defined.get([]).append(Native(name, RuleFunction(function), optional))
        return function

    return decorate

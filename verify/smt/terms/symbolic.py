"""The base of every object that a rule can hold and that stands for many inputs at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, Self

from verify.smt.terms.refusals import is_asked_by_rule, refuse

_TEXT = "a test of text bypasses forking, so a rule cannot have the text of this {}; compare types or numbers with `==`"
_REASONS = {
    "__str__": _TEXT,
    "__repr__": _TEXT,
    "__format__": _TEXT,
    "__hash__": "a set or a dict bypasses forking, so this {} cannot be a key; use a list, or `int` of a number",
    "__reduce_ex__": "this {} stands for many inputs, and cannot be pickled",
}


def _unhashable(self: object) -> int:
    raise TypeError(f"unhashable type: {type(self).__name__!r}")


def _kept_from_rules(method: Callable[..., Any], reason: str) -> Callable[..., Any]:
    @wraps(method)
    def kept(self: Symbolic, *args: Any) -> Any:
        if is_asked_by_rule():
            refuse(reason.format(self.api_name()))
        return method(self, *args)

    kept.is_kept_from_rules = True  # type: ignore[attr-defined]
    return kept


class Symbolic:
    """Its text, hash and identity tell nothing about any one input, so only the engine gets them."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name, reason in _REASONS.items():
            if not hasattr(method := getattr(cls, name) or _unhashable, "is_kept_from_rules"):
                setattr(cls, name, _kept_from_rules(method, reason))

    @classmethod
    def api_name(cls) -> str:
        """`Value` for each kind of value, and so on."""
        return [each for each in cls.__mro__ if Symbolic in each.__mro__[1:] and each.__name__[0] != "_"][-1].__name__

    def __eq__(self, other: object) -> Any:
        if other is not None and is_asked_by_rule():
            refuse(f"`==` is not modelled for this {self.api_name()}; compare its parts")
        return self is other

    __hash__ = object.__hash__

    def __copy__(self) -> Self:
        """As with a handle in C++, a copy means the same thing."""
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self.__copy__()

    def python_parts(self) -> Iterable[object]:
        """What a rule may have stored in it."""
        return ()

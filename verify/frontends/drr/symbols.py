"""The names that a pattern binds."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from attrs import frozen

from verify.base.context import ir_context
from verify.base.errors import RuleError
from verify.cpp.api.natives import Natives
from verify.ir.ssa import Operation


@frozen
class Symbol:
    """`$name`, or `$name__N` for one of several results."""

    name: str
    index: int | None = None

    @staticmethod
    def of(text: str) -> Symbol:
        found = re.fullmatch(r"(.+)__(\d+)", text)
        return Symbol(found[1], int(found[2])) if found else Symbol(text)


class Declared:
    """While a pattern is read."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        self._operands: set[str] = set()

    def bind(self, name: str, count: int = 1) -> None:
        if name in self._counts:
            raise RuleError(f"${name} is bound more than once, which only an operand may be")
        self._counts[name] = count

    def bind_operand(self, name: str) -> None:
        if name not in self._operands:
            self.bind(name)
            self._operands.add(name)

    def use(self, text: str | None) -> Symbol:
        symbol = Symbol.of(text or "")
        if symbol.name not in self._counts:
            raise RuleError(f"${text} is not bound" if text else "an argument has no name")
        if (symbol.index or 0) >= self._counts[symbol.name]:
            raise RuleError(f"${symbol.name} has no result {symbol.index}")
        return symbol


def selected(held: Any, index: int | None) -> Any:
    """An op stands for its result, or for the list of several."""
    if isinstance(held, Operation):
        held = held.result if len(held.results) == 1 else list(held.results)
    return held[index] if index is not None and isinstance(held, list) else held


class Bound:
    """While a pattern runs."""

    def __init__(self, root: Operation, natives: Natives) -> None:
        self.root, self.natives = root, natives
        self._readers: dict[str, Callable[[], Any]] = {}

    def bind(self, name: str, read: Callable[[], Any]) -> None:
        """Reading an attribute may fork, so it waits for a use. The first binding of a name counts."""
        self._readers.setdefault(name, read)

    def __getitem__(self, symbol: Symbol) -> Any:
        held = ir_context().variables[f"${symbol.name}"] = self._readers[symbol.name]()
        return selected(held, symbol.index)

"""The result patterns."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import Any

from attrs import frozen

from verify.base.errors import RuleError
from verify.base.faults import require
from verify.base.quoting import quoted
from verify.cpp.api import ops
from verify.cpp.code import Code
from verify.frontends.drr.definitions import Argument, Definition
from verify.frontends.drr.symbols import Bound, Symbol, selected
from verify.ir.ssa import Operation
from verify.ir.types import Type

_TYPE_TRAITS = ("SameOperandsAndResultType", "FirstAttrDerivedResultType")


@frozen(eq=False)
class Use:
    """A `$name` in a result pattern."""

    symbol: Symbol
    is_nested = False

    def build(self, bound: Bound) -> Any:
        return bound[self.symbol]


def _built(arguments: Sequence[Built], bound: Bound) -> list[Any]:
    """The nested dags come first, so a leaf may use a name that one of them binds."""
    nested = {argument: argument.build(bound) for argument in arguments if argument.is_nested}
    return [nested[argument] if argument.is_nested else argument.build(bound) for argument in arguments]


def _named(symbol: Symbol | None, held: Any, bound: Bound) -> Any:
    if symbol:
        bound.bind(symbol.name, lambda: held)
    return selected(held, symbol.index if symbol else None)


@frozen(eq=False)
class NativeCall:
    """A `NativeCodeCall` in a result pattern."""

    code: Code
    placeholders: dict[str, Built]
    symbol: Symbol | None = None
    is_nested: bool = False
    count: int = 1

    def build(self, bound: Bound) -> Any:
        given = dict(zip(self.placeholders, _built(list(self.placeholders.values()), bound), strict=True))
        result = self.code.evaluate(given, bound.natives)
        several = result.results if isinstance(result, Operation) else result
        if self.count > 1 and not (isinstance(several, list | tuple) and len(several) == self.count):
            raise RuleError(f"{quoted(self.code.text)} must give {self.count} values")
        return _named(self.symbol, result, bound)


@frozen(eq=False)
class NewOp:
    """An op that a result pattern builds."""

    definition: Definition
    arguments: list[Built]
    symbol: Symbol | None
    return_types: list[Built] | None
    replaces_from: int | None
    """The first of the root's results that it replaces, if all its own results replace some."""
    is_nested = True

    def _types(self, operands: list[list[Any]], bound: Bound) -> list[Type] | None:
        count, traits = self.definition.result_count, self.definition.schema.traits
        if self.return_types is not None:
            types = [each.build(bound) for each in self.return_types]
            require(all(each is not None for each in types), "a result type must not be null")
            if not all(isinstance(each, Type) for each in types):
                raise RuleError("a returnType must give a type")
            return types
        if "SameOperandsAndResultType" in traits and any(operands):
            return [ops.as_value(next(chain(*operands))).type] * count
        if self.replaces_from is None or "FirstAttrDerivedResultType" in traits:
            return None
        return [
            result.type for group in ops.result_groups(bound.root)[self.replaces_from :][:count] for result in group
        ]

    def _group(self, argument: Argument, built: Any) -> list[Any]:
        """Only the builder that takes each operand apart leaves out a null one. The others add it to the op."""
        infers = not self.definition.schema.traits.isdisjoint(_TYPE_TRAITS)
        takes_apart = self.return_types is None and self.replaces_from is None and not infers
        if argument.is_optional_operand and built is None and takes_apart:
            return []
        return listed(built) if argument.is_range else [built]

    def build(self, bound: Bound) -> Any:
        given = list(zip(self.definition.arguments, _built(self.arguments, bound), strict=True))
        operands = [self._group(argument, each) for argument, each in given if not argument.is_attribute]
        attributes = {argument.part.name: each for argument, each in given if argument.is_attribute}
        op = ops.build(self.definition.model(), operands, attributes, self._types(operands, bound))
        return _named(self.symbol, op, bound)


@frozen(eq=False)
class Values:
    """`(variadic ...)`: a list of operands, one by one."""

    entries: list[Built]
    is_nested = True

    def build(self, bound: Bound) -> Any:
        return [value for each in _built(self.entries, bound) for value in listed(each)]


def listed(built: Any) -> list[Any]:
    return built if isinstance(built, list) else [built]


Built = Use | NativeCall | NewOp | Values

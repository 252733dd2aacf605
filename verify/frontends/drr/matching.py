"""The source pattern, and the constraints that follow it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from typing import Any

from attrs import evolve, frozen

from verify.base.errors import Unsupported
from verify.base.faults import noted_test
from verify.base.quoting import quoted
from verify.cpp.api import ops
from verify.cpp.api.natives import Natives
from verify.cpp.api.producers import is_known
from verify.cpp.code import Code
from verify.cpp.values.cpp_types import ATTRIBUTE, VALUE
from verify.cpp.values.objects import Producer, Variable
from verify.dialects.custom import CustomOp
from verify.frontends.drr.definitions import Definition
from verify.frontends.drr.symbols import Bound, Symbol
from verify.ir.ssa import Operation, Value

Captures = list[tuple[str, Callable[[], Any]]]
"""In the order of the pattern's text. None stands for a failed match."""


def _captured(name: str | None, read: Callable[[], Any]) -> Captures:
    return [(name, read)] if name else []


@frozen(eq=False)
class OperandLeaf:
    """An operand that is named or constrained, but whose producer is not matched."""

    name: str | None
    constraint: Code | None
    repeats_ods: bool
    """The constraint is the op's own, which the generated C++ leaves to the verifier."""

    def match(self, value: Value, natives: Natives) -> Captures | None:
        if self.constraint and not self.constraint.holds({"$_self": ops.as_value(value).type}, natives):
            return None
        return _captured(self.name, lambda: value)


@frozen(eq=False)
class AttributeLeaf:
    """An attribute that is named or constrained."""

    name: str | None
    constraint: Code | None
    rejects_null: bool = False

    def match_lazily(self, read: Callable[[], Any], natives: Natives) -> Captures | None:
        if self.constraint:
            attribute = read()
            if (attribute is None and self.rejects_null) or not self.constraint.holds({"$_self": attribute}, natives):
                return None
        return _captured(self.name, read)

    def match(self, attribute: Any, natives: Natives) -> Captures | None:
        return self.match_lazily(lambda: attribute, natives)


def _match_each(patterns: Sequence[Any], subjects: Sequence[Any], natives: Natives) -> Captures | None:
    captures: Captures = []
    for pattern, subject in zip(patterns, subjects, strict=True):
        if (own := pattern.match(subject, natives)) is None:
            return None
        captures += own
    return captures


@frozen(eq=False)
class NativeMatch:
    """C++ gets the defining op, and writes what the leaves then match."""

    code: Code
    leaves: list[OperandLeaf | AttributeLeaf]

    def match(self, value: Value, natives: Natives) -> Captures | None:
        outputs = [Variable(None, ATTRIBUTE if isinstance(leaf, AttributeLeaf) else VALUE) for leaf in self.leaves]
        producer = Producer(value, may_be_null=False)
        if not self.code.holds({"$_self": producer} | {f"${n}": each for n, each in enumerate(outputs)}, natives):
            return None
        op = value.resolved().producer
        if not is_known(producer) or (op is not None and len(op.results) != 1):
            raise Unsupported(f"{quoted(self.code.text)} must match a constant, or a named op with one result")
        return _match_each(self.leaves, [each.value for each in outputs], natives)


@frozen(eq=False)
class Either:
    """Two operands. The first order that matches is kept, even if a later constraint then fails."""

    patterns: list[OperandLeaf | NativeMatch | OpMatch]

    def match(self, values: list[Value], natives: Natives) -> Captures | None:
        captures = _match_each(self.patterns, values, natives)
        return _match_each(self.patterns, values[::-1], natives) if captures is None else captures


@frozen(eq=False)
class RangeMatch:
    """A variadic or optional operand. With `(variadic ...)`, it has one value for each pattern."""

    name: str | None
    patterns: list[OperandLeaf | NativeMatch | OpMatch] | None
    is_optional: bool

    def match_lazily(self, read: Callable[[], list[Value]], natives: Natives) -> Captures | None:
        if self.is_optional:
            return _captured(self.name, lambda: next(iter(read()), None))
        if self.patterns is None:
            return _captured(self.name, read)
        has_as_many = noted_test(f"(variadic ...) of {len(self.patterns)}", len(read()) == len(self.patterns))
        captures = _match_each(self.patterns, read(), natives) if has_as_many else None
        return None if captures is None else _captured(self.name, read) + captures


@frozen(eq=False)
class OpMatch:
    """An op of a source pattern, with a matcher for each of its arguments."""

    definition: Definition
    name: str | None
    arguments: list[OperandLeaf | AttributeLeaf | NativeMatch | Either | RangeMatch | OpMatch]

    def match(self, value: Value, natives: Natives) -> Captures | None:
        op = value.defining_op(self.definition.model().name)
        noted_test(f"an operand comes from {self.definition.name}", op is not None)
        return None if op is None else self.match_op(op, natives)

    def match_op(self, op: Operation, natives: Natives) -> Captures | None:
        self.definition.model()
        numbers, attributes = count(), iter(self.definition.schema.attributes)
        operands = (ops.operand_group(op, number)[0] for number in numbers)
        captures = _captured(self.name, lambda: op)
        for argument in self.arguments:
            if isinstance(argument, AttributeLeaf):
                own = argument.match_lazily(partial(ops.read_attribute, op, next(attributes)), natives)
            elif isinstance(argument, RangeMatch):
                own = argument.match_lazily(partial(ops.operand_group, op, next(numbers)), natives)
            elif isinstance(argument, Either):
                own = argument.match([next(operands), next(operands)], natives)
            # The verifier of a user's op may admit more than its ODS does.
            elif isinstance(argument, OperandLeaf) and argument.repeats_ods and not isinstance(op, CustomOp):
                own = evolve(argument, constraint=None).match(next(operands), natives)
            else:
                own = argument.match(next(operands), natives)
            if own is None:
                return None
            captures += own
        return captures


def repeats_agree(captures: Captures) -> bool:
    first = dict(reversed(captures))
    return all(
        read is first[name] or noted_test(f"each ${name} is the same", first[name]() == read())
        for name, read in captures
    )


@frozen(eq=False)
class Constraint:
    """One of the further constraints of a pattern, on the symbols that its source has bound."""

    code: Code
    placeholders: dict[str, Symbol]
    is_on_type: bool
    name: str
    """Empty if its record has none."""

    def holds(self, bound: Bound) -> bool:
        given = {placeholder: bound[symbol] for placeholder, symbol in self.placeholders.items()}
        if self.is_on_type:
            given = {"$_self": ops.as_value(given["$0"]).type}
        return self.code.holds(given, bound.natives, self.name)

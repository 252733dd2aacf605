"""Entries that are either a literal or a value."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

from attrs import frozen

from verify.base.faults import require
from verify.base.int64 import DYNAMIC, Int64, Int64Like, fits_int64, int64, is_dynamic, when
from verify.base.small_vector import SmallVector, seq
from verify.ir.attributes import as_int64
from verify.ir.ssa import Operands, Operation, Value, as_result, remapped, uses_in
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import FALSE, TRUE, Bool, Int, ite

Shown = TypeVar("Shown", Bool, Int)


@frozen(eq=False)
class Mixed(Symbolic, Operands):
    """An `OpFoldResult` of type index: an entry in a list of sizes, offsets or tiles."""

    is_literal: Bool
    literal: Int64
    operand: Value | None
    name: str = ""
    """Its path, if it is an unknown entry of the source."""

    def uses(self) -> Iterator[tuple[Bool, Value]]:
        return uses_in(self.operand, ~self.is_literal)

    def remapped(self, mapping: Mapping[int, Value]) -> Mixed:
        return Mixed(self.is_literal, self.literal, remapped(self.operand, mapping), self.name)

    @property
    def value(self) -> Value:
        """`cast<Value>`."""
        require(~self.is_literal, "cast<Value> needs an SSA value, not a literal")
        assert self.operand is not None
        return self.operand

    @property
    def static(self) -> Int64:
        """The literal, or `DYNAMIC` for any SSA value."""
        return Int64(shown_by_name(self, ite(self.is_literal, self.literal, Int64(DYNAMIC)).value, "static({})"))

    @property
    def is_constant(self) -> Bool:
        """Whether `getConstantIntValue` has an answer."""
        is_folded = self.operand is not None and self.operand.attribute.is_integer
        return shown_by_name(self, self.is_literal | is_folded, "is_constant({})")

    def dominates(self, op: Operation) -> Bool:
        return self.is_literal | (self.operand is not None and self.operand.dominates(op))

    @property
    def is_poison(self) -> Bool:
        return ~self.is_literal & (self.operand is not None and self.operand.attribute.is_poison)

    @property
    def is_foreign(self) -> Bool:
        return ~self.is_literal & (self.operand is not None and self.operand.attribute.is_foreign)

    @property
    def constant_or_junk(self) -> Int64:
        if self.operand is None:
            return self.literal
        return Int64(shown_by_name(self, ite(self.is_literal, self.literal, as_int64(self.operand.attribute)).value))

    @property
    def constant(self) -> Int64:
        """`*getConstantIntValue`."""
        require(self.is_constant, "an empty optional must not be read", latent=True)
        number = self.constant_or_junk
        require(fits_int64(number.value), "getSExtValue needs a value that fits 64 bits", lambda: number, latent=True)
        return number

    def constant_or(self, otherwise: Int64Like) -> Int64:
        """`getConstantIntValue(...).value_or`."""
        number: Int64 = when(self.is_constant, lambda: self.constant, otherwise)
        return number

    def is_constant_equal_to(self, number: Int64Like) -> Bool:
        """`isConstantIntValue`."""
        return self.is_constant & (self.constant_or_junk == number)

    def __eq__(self, other: Mixed) -> Bool:  # type: ignore[override]
        """The same literal, or the same SSA value."""
        literals = self.is_literal & other.is_literal & (self.literal == other.literal)
        values = ~self.is_literal & ~other.is_literal
        if self.operand is None or other.operand is None or (values.is_constant and not values):
            return literals
        return literals | (values & self.operand.coincides(other.operand))

    def is_equal_constant_or_value(self, other: Mixed) -> Bool:
        """`isEqualConstantIntOrValue`."""
        constants = self.is_constant & other.is_constant & (self.constant_or(0) == other.constant_or(0))
        return constants | (self == other)

    def __ne__(self, other: Mixed) -> Bool:  # type: ignore[override]
        return ~(self == other)

    __hash__ = None  # type: ignore[assignment]

    def merge(self, condition: Bool, other: Mixed) -> Mixed:
        a, b = self.operand, other.operand
        return Mixed(
            ite(condition, self.is_literal, other.is_literal),
            ite(condition, self.literal, other.literal),
            ite(condition, a, b) if a and b else a or b,
        )


def shown_by_name(entry: Mixed, part: Shown, template: str = "{}") -> Shown:
    """Formulas then have one word for what is a choice between the literal and the value."""
    return part.shown_as(template.format(entry.name)) if entry.name else part


def mixed(entry: Mixed | Value | Int64Like) -> Mixed:
    """An `OpFoldResult` that holds a literal or a value."""
    if isinstance(entry, Mixed):
        return entry
    entry = as_result(entry)
    return Mixed(FALSE, Int64(0), entry) if isinstance(entry, Value) else Mixed(TRUE, int64(entry), None)


def mixed_list(entries: Iterable[Mixed | Value | Int64Like]) -> SmallVector[Mixed]:
    return SmallVector[Any](entries).map(mixed)


def interleaved(statics: SmallVector[Int64], values: SmallVector[Value]) -> SmallVector[Mixed]:
    """`getMixedValues`: each of `values` takes the place of the next dynamic marker."""
    if not values.slots():
        return statics.map(mixed)

    def entry(axis: Int64, static: Int64) -> Mixed:
        is_literal = ~is_dynamic(static)
        if is_literal.is_constant and is_literal:
            return mixed(static)
        return Mixed(is_literal, static, values.at(statics.take_front(axis).count(is_dynamic).value))

    return seq(statics.size).map(entry, statics)


def dynamic_entries(entries: SmallVector[Mixed]) -> SmallVector[Value]:
    """The values among `entries`."""
    values = [entry.operand for entry in entries.slots() if entry.operand is not None]
    if not values:
        return SmallVector()
    return entries.filter(lambda entry: ~entry.is_literal).map(lambda entry: entry.operand or values[0])

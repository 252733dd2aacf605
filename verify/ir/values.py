"""SSA values, and entries that are either a literal or a value."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from attrs import frozen

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import DYNAMIC, Int64, Int64Like, fits_int64, int64, when
from verify.base.small_vector import SmallVector
from verify.ir.attributes import Attribute, Form, as_int64, not_constant
from verify.ir.types import Type
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.values import FALSE, TRUE, Bool, boolean, ite

if TYPE_CHECKING:
    from verify.ir.operation import Operation


class Value(Symbolic):
    """As it stands, a block argument. `==` is SSA identity."""

    def __init__(self, type_: Type, name: str) -> None:
        self._type = type_
        self.name = name
        self.producer: Operation | None = None
        """The defining op, as far as it is known."""
        self.replacement: Value | None = None
        """What an earlier rewrite has put in its place."""

    @property
    def type(self) -> Type:
        return self._type

    def resolved(self) -> Value:
        """The one object that stands for this SSA value."""
        return self if self.replacement is None else self.replacement.resolved()

    @property
    def attribute(self) -> Attribute:
        """What the value is known to be, without forking on whether it is a constant."""
        producer = self.resolved().producer
        return producer.constant_result() if producer else not_constant(self.type)

    @property
    def constant(self) -> Attribute | None:
        """What a fold's adaptor gives: the attribute, or null if the value is not a constant."""
        attribute = self.attribute
        return None if attribute.has_form(Form.NONE) else attribute

    @property
    def is_constant(self) -> Bool:
        """Whether `constant` is not null, without forking."""
        return ~self.attribute.has_form(Form.NONE)

    @property
    def has_one_use(self) -> Bool:
        """`hasOneUse()` of an operand of a matched op."""
        raise Unsupported("asking for the uses of a value that is no operand of a matched op")

    def dominates(self, op: Operation) -> Bool:
        """`properlyDominates`, for an operand of a matched op and the root."""
        raise Unsupported("asking where a value is defined that is no operand of a matched op")

    def defining_op(self, name: str) -> Operation | None:
        """`getDefiningOp<name>()`."""
        producer = self.resolved().producer
        return producer if type(producer) is ir_context().op_class(name) else None

    def is_same(self, other: Value) -> bool:
        """Both are resolved."""
        return self is other

    def coincides(self, other: Value) -> Bool:
        """`==`, without a fork where that can be avoided."""
        return other.coincides(self) if isinstance(other, Either) else self == other

    def __eq__(self, other: object) -> Bool:  # type: ignore[override]
        if other is None:
            return FALSE
        if not isinstance(other, Value):
            raise TypeError(f"a value is compared with {type(other).__name__}")
        return boolean(self.resolved().is_same(other.resolved()))

    def __ne__(self, other: object) -> Bool:  # type: ignore[override]
        return ~(self == other)

    def merge(self, condition: Bool, other: Value) -> Value:
        return Either(condition, self, other)


class Either(Value):
    """One of two values. Its type and contents are merged; anything else forks."""

    def __init__(self, condition: Bool, then: Value, otherwise: Value) -> None:
        super().__init__(ite(condition, then.type, otherwise.type), then.name)
        self.condition, self.then, self.otherwise = condition, then, otherwise

    def resolved(self) -> Value:
        return (self.then if self.condition else self.otherwise).resolved()

    @property
    def attribute(self) -> Attribute:
        return ite(self.condition, self.then.attribute, self.otherwise.attribute)

    def defining_op(self, name: str) -> Operation | None:
        return self.resolved().defining_op(name)

    def coincides(self, other: Value) -> Bool:
        return ite(self.condition, self.then.coincides(other), self.otherwise.coincides(other))

    @property
    def has_one_use(self) -> Bool:
        return self.resolved().has_one_use

    def dominates(self, op: Operation) -> Bool:
        return ite(self.condition, self.then.dominates(op), self.otherwise.dominates(op))


class Operands(Symbolic, ABC):
    """A part of an op that uses values, and is no plain list of them."""

    @abstractmethod
    def uses(self) -> Iterator[tuple[Bool, Value]]:
        """Each value, with the condition under which it is used."""


@frozen(eq=False)
class Mixed(Symbolic):
    """An `OpFoldResult` of type index: an entry in a list of sizes, offsets or tiles."""

    is_literal: Bool
    literal: Int64
    operand: Value | None

    @property
    def value(self) -> Value:
        """`cast<Value>`."""
        require(~self.is_literal, "cast<Value> needs an SSA value, not a literal")
        assert self.operand is not None
        return self.operand

    @property
    def static(self) -> Int64:
        """The literal, or `DYNAMIC` for any SSA value."""
        return ite(self.is_literal, self.literal, Int64(DYNAMIC))

    @property
    def is_constant(self) -> Bool:
        """Whether `getConstantIntValue` has an answer."""
        return self.is_literal | (self.operand is not None and self.operand.attribute.is_integer)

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
        return ite(self.is_literal, self.literal, as_int64(self.operand.attribute))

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


def mixed(entry: Mixed | Value | Int64Like) -> Mixed:
    """An `OpFoldResult` that holds a literal or a value."""
    if isinstance(entry, Mixed):
        return entry
    return Mixed(FALSE, Int64(0), entry) if isinstance(entry, Value) else Mixed(TRUE, int64(entry), None)


def mixed_list(entries: Iterable[Mixed | Value | Int64Like]) -> SmallVector[Mixed]:
    return SmallVector[Any](entries).map(mixed)

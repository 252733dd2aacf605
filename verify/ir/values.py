"""SSA values, and entries that are either a literal or a value."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attrs import frozen

from verify.ir.attributes import Attribute, Form, as_int64, not_constant
from verify.ir.context import ir_context
from verify.ir.faults import require
from verify.ir.int64 import DYNAMIC, Int64, Int64Like, int64
from verify.ir.types import Type
from verify.smt.values import FALSE, TRUE, Bool, boolean, ite

if TYPE_CHECKING:
    from verify.ir.operation import Operation


class Value:
    """As it stands, a block argument. `==` is SSA identity."""

    def __init__(self, type_: Type, name: str) -> None:
        self._type = type_
        self.name = name
        self.producer: Operation | None = None
        """The defining op, as far as it is known."""

    @property
    def type(self) -> Type:
        return self._type

    def resolved(self) -> Value:
        """The one object that stands for this SSA value."""
        return self

    @property
    def attribute(self) -> Attribute:
        """What the value is known to be, without forking on whether it is a constant."""
        return self.producer.constant_result() if self.producer else not_constant(self.type)

    @property
    def constant(self) -> Attribute | None:
        """What a fold's adaptor gives: the attribute, or null if the value is not a constant."""
        attribute = self.attribute
        return None if attribute.has_form(Form.NONE) else attribute

    def defining_op(self, name: str) -> Operation | None:
        """`getDefiningOp<name>()`."""
        producer = self.resolved().producer
        return producer if type(producer) is ir_context().op_class(name) else None

    def is_same(self, other: Value) -> bool:
        """Both are resolved."""
        return self is other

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


@frozen(eq=False)
class Mixed:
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

    @property
    def constant_or_junk(self) -> Int64:
        if self.operand is None:
            return self.literal
        return ite(self.is_literal, self.literal, as_int64(self.operand.attribute))

    @property
    def constant(self) -> Int64:
        """`*getConstantIntValue`."""
        require(self.is_constant, "an empty optional must not be read", latent=True)
        return self.constant_or_junk

    def is_constant_equal_to(self, number: Int64Like) -> Bool:
        """`isConstantIntValue`."""
        return self.is_constant & (self.constant_or_junk == number)

    def __eq__(self, other: Mixed) -> Bool:  # type: ignore[override]
        """The same literal, or the same SSA value."""
        if self.is_literal | other.is_literal:
            return self.is_literal & other.is_literal & (self.literal == other.literal)
        return self.value == other.value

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

"""Scalar operands of any number, which are reasoned about by a symbolic position."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

from verify.base.callbacks import call_without_side_effects
from verify.base.errors import Unsupported
from verify.base.faults import require
from verify.base.int64 import Int64, Int64Like, int64
from verify.base.needs import Need
from verify.base.oddities import assumed_away
from verify.base.small_vector import SmallVector
from verify.base.unknowns import Unknown
from verify.ir.attributes import Attribute, Form, stored_bits
from verify.ir.constant_ops import has_builtin_constants
from verify.ir.ssa import Operands, Operation, Value, remapped, uses_in
from verify.ir.types import Type
from verify.semantics.tensors import Lane, Tensor, unknown_poison
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.symbols import Domain, Key, Role
from verify.smt.terms.values import (
    Bool,
    BoolLike,
    Int,
    any_of,
    boolean,
    forall,
    integer,
    is_concrete,
    ite,
    unknown_bool,
    unknown_int,
)
from verify.smt.terms.words import Word
from verify.symbolic.source import Input

Read = Callable[[Value], Tensor]


class OperandRange(Symbolic, Operands):
    """As it stands, the values of a list. Iterating forks on the size; `all` does not."""

    def __init__(self, values: Iterable[Value]) -> None:
        self._values = SmallVector[Value](values)
        self.length = self._values.length

    @property
    def size(self) -> Int64:
        return Int64(self.length.simplified())

    def at(self, index: Int) -> Value:
        return self._values.at(index)

    def __getitem__(self, index: Int64Like) -> Value:
        position = int64(index).value
        claim = "an operand's index must be below their number"
        require(position.indexes(self.length), claim, lambda: f"index {position} and size {self.length}")
        return self.at(position)

    def __iter__(self) -> Iterator[Value]:
        return (self.at(integer(index)) for index in range(self.length.concrete()))

    def __bool__(self) -> bool:
        return bool(self.length != 0)

    def all(self, test: Callable[[Value], BoolLike]) -> Bool:
        return self._values.all(test)

    def uses(self) -> Iterator[tuple[Bool, Value]]:
        return uses_in(self._values)

    def remapped(self, mapping: Mapping[int, Value]) -> OperandRange:
        return self if isinstance(self, UnknownRange) else OperandRange(remapped(self._values, mapping))

    def lane(self, read: Read, index: Int) -> Lane:
        return read(self.at(index)).only if self.length.term.high > 0 else Lane(Word.of(0, 0))


class UnknownRange(OperandRange):
    """An operand becomes a value of its own only once it is asked for by a constant position."""

    def __init__(self, name: str, type_: Type, length: Int) -> None:
        self.name, self.type, self.length = name, type_, length
        self._members: dict[int, _Member] = {}

    def at(self, index: Int) -> Value:
        index = index.simplified()
        if not index.is_constant:
            return _Picked(self, index)
        if (position := index.concrete()) not in self._members:
            self._members[position] = _Member(self, index)
        return self._members[position]

    def all(self, test: Callable[[Value], BoolLike]) -> Bool:
        def holds(index: Int) -> BoolLike:
            return boolean(call_without_side_effects(test, _Picked(self, index), stands_for_many=True))

        return forall(Domain.LANE, self.length, holds)

    def uses(self) -> Iterator[tuple[Bool, Value]]:
        """Those that are no value of their own are arguments or constants, which dominate and are never undefined."""
        positions = range(self.length.concrete()) if is_concrete() else list(self._members)
        return ((self.length > position, self.at(integer(position))) for position in positions)

    def lane(self, read: Read, index: Int) -> Lane:
        lane = self.plain_lane(index)
        for position, member in self._members.items():
            lane = ite(index == position, read(member).only, lane)
        return lane

    def attribute(self, index: Int) -> Attribute:
        form = unknown_int(
            Key(Unknown.FORM, self.name), index, role=Role.NUMBER, low=0, high=len(Form) - 1, domain=Domain.LANE
        )
        is_number = (form == Form.UNIFORM) & has_builtin_constants(self.type)
        bits = stored_bits(self.name, self.type, index)
        odd = {Need.POISON: form == Form.POISON, Need.FOREIGN_CONSTANT: form == Form.FOREIGN}
        possible = any_of((is_number, *odd.values())) & ~assumed_away(lambda: odd)
        attribute = Attribute(self.type, ite(possible, form, integer(Form.NONE)), lambda _: bits)
        attribute.must_be_printable()
        return attribute

    def plain_lane(self, index: Int) -> Lane:
        attribute = self.attribute(index)
        poison = unknown_poison(self.name, index)
        return Lane(attribute.first, ite(attribute.has_form(Form.NONE), poison, attribute.is_poison))


class _Member(Input):
    def __init__(self, owner: UnknownRange, index: Int) -> None:
        super().__init__(owner.type, f"{owner.name}[{index}]")
        self._owner, self._index = owner, index
        self.asked_constant = owner.attribute(index)

    def own_contents(self) -> Tensor:
        return Tensor.scalar(self._owner.plain_lane(self._index))

    def _is_said_to_be(self, other: Input) -> Bool:
        if not isinstance(other, _Member) or other._owner is not self._owner:
            return super()._is_said_to_be(other)
        places = self._index.min(other._index), self._index.max(other._index)
        return unknown_bool(Key(Unknown.SAME, self._owner.name), *places, domain=Domain.LANE)


class _Picked(_Member):
    """Stands for whichever operand is at a position."""

    def contents(self, read: Read) -> Tensor:
        return Tensor.scalar(self._owner.lane(read, self._index))

    def resolved(self) -> Input:
        return self._owner.at(self._index).resolved() if self._index.is_constant else self  # type: ignore[return-value]

    def coincides(self, other: Value) -> Bool:
        """Two operands of the range that are one value are alike, which is all that a proof gets."""
        if not isinstance(other := other.resolved(), _Member) or other._owner is not self._owner or is_concrete():
            return super().coincides(other)
        alike = self._owner.plain_lane(self._index).is_copy_of(self._owner.plain_lane(other._index))
        alike &= self.attribute.form == other.attribute.form
        return (self._index == other._index) | (self._is_said_to_be(other) & alike)

    def _can_be(self, other: Input) -> bool:
        raise Unsupported("comparing an operand at a symbolic position")

    @property
    def has_one_use(self) -> Bool:
        raise Unsupported("asking for the uses of an operand at a symbolic position")

    def defining_op(self, name: str) -> Operation | None:
        raise Unsupported("asking where an operand at a symbolic position comes from")

"""Gives IR its meaning: the run-time value of each SSA value, and when running it is undefined."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from attrs import define, evolve, field, frozen

from verify.base.context import ir_context
from verify.base.int64 import INT64_MAX
from verify.base.small_vector import SmallVector
from verify.ir.blocks import Block
from verify.ir.operation import Operation
from verify.ir.values import Either, Mixed, Value
from verify.semantics.tensors import Lane, Origin, Position, Tensor, token_of
from verify.smt.terms.symbols import Domain
from verify.smt.terms.values import (
    FALSE,
    Bool,
    Int,
    any_of,
    context,
    given,
    integer,
    is_concrete,
    ite,
    only_if,
    unconditionally,
)
from verify.smt.terms.words import Word
from verify.symbolic.source import Input


@frozen
class Freedom:
    applies: Bool
    allows: Callable[[Word], Bool]
    keeps_usual: Bool = FALSE
    """The op may also give its usual result, though that is a number and the others are NaNs."""


@define
class Shared:
    """What the source, the target and their regions have in common."""

    wishes: dict[int, Callable[[Position], Word]] = field(factory=dict)
    """For an op of the source, the result that it should choose if it may."""
    chooses_best: Operation | None = None
    """The op whose wish no other choice can better."""
    have_chosen: set[int] = field(factory=set)
    """The ops that have chosen without a wish, and so can no longer be given one."""
    free_choices: int = 0
    """How often an op of the source might have chosen better, in a concrete run."""
    loop_nests: list[Any] = field(factory=list)


def _traced(value: Value, tensor: Tensor) -> Tensor:
    """In a concrete run, an element that is not taken from another value has its origin in this one."""

    def at(position: Position) -> Lane:
        lane = tensor.at(position)
        return lane if lane.origin else evolve(lane, origin=Origin(value, tensor.shape, position))

    return evolve(tensor, at=at) if is_concrete() else tensor


class Execution:
    """One run of a list of ops. Values defined outside it are taken from `outer`."""

    def __init__(self, outer: Execution | None = None, loop_indices: Sequence[Int] = ()) -> None:
        self._outer = outer
        self._values: dict[int, Tensor] = {}
        self.shared: Shared = outer.shared if outer else Shared()
        self.loop_indices = loop_indices
        self.iteration = loop_indices
        """Those that tell one run of the body from another."""
        self.is_source: bool = outer is None
        self.hazards: list[tuple[Bool, str]] = []
        """Each way in which this run may be undefined."""

    @property
    def undefined(self) -> Bool:
        return any_of(condition for condition, _ in self.hazards)

    def undefined_if(self, condition: Bool, why: str) -> None:
        self.hazards.append((context() & condition, why))

    def __getitem__(self, value: Value) -> Tensor:
        if isinstance(value, Either):
            if value.condition.is_constant:
                return self[value.resolved()]
            return ite(value.condition, self[value.then], self[value.otherwise])
        value = value.resolved()
        if id(value) not in self._values:
            if self._outer is not None:
                return self._outer[value]
            assert isinstance(value, Input)
            if value.producer is None:
                self._values[id(value)] = _traced(value, value.contents(self.__getitem__))
                # Proofs do without this bound, which only adds inputs to them.
                given(not is_concrete() or self._values[id(value)].shape.count <= INT64_MAX)
            else:
                with unconditionally():
                    self.run(value.producer)
        return self._values[id(value)]

    def run(self, op: Operation) -> list[Tensor]:
        for _, value in op.uses():
            self[value]
        with only_if(op.exists):
            results = op.execute(self)
        results = [
            _traced(value, evolve(tensor, token=token_of(value.name)))
            for value, tensor in zip(op.results, results, strict=True)
        ]
        self._values.update({id(value.resolved()): t for value, t in zip(op.results, results, strict=True)})
        return results

    def nested(self, indices: Sequence[Int]) -> Execution:
        inner = Execution(self, indices)
        inner.is_source = self.is_source
        return inner

    def enter(
        self, block: Block, arguments: Sequence[Tensor], indices: Sequence[Int], iteration: Sequence[Int] | None = None
    ) -> tuple[Bool, list[Tensor]]:
        """Runs `block` once. Returns whether that is undefined, and what it yields."""
        inner = self.nested(indices)
        inner.iteration = indices if iteration is None else iteration
        inner._values = {id(value): t for value, t in zip(block.arguments, arguments, strict=True)}
        for op in block.ops:
            inner.run(op)
        return inner.undefined, [inner[value] for value in block.yielded]

    def index(self, entry: Value | Mixed) -> Int:
        """The number in an index, size or tile. Poison there is undefined."""
        if isinstance(entry, Mixed):
            if entry.operand is None or (entry.is_literal.is_constant and entry.is_literal):
                return entry.literal.value
            with only_if(~entry.is_literal):
                return ite(entry.is_literal, entry.literal.value, self.index(entry.operand))
        lane = self[entry].only
        self.undefined_if(lane.poison, "an index or size is poison")
        return lane.bits.signed

    def indices(self, entries: SmallVector[Any], default: int = 0) -> list[Int]:
        """The number in each slot of a list, and `default` where the list is shorter."""
        numbers = []
        for present, entry in entries.entries():
            with only_if(present):
                numbers.append(ite(present, self.index(entry), integer(default)))
        return numbers

    def may_pick_nan(self, op: Operation) -> bool:
        """False if nothing can tell which NaN `op` gives."""
        return True

    def choose(self, op: Operation, offset: Int, position: Position, default: Word, freedom: Freedom) -> Word:
        """The bits of an element that `op` has some freedom to pick."""
        wish = self.shared.wishes.get(id(op))
        if wish is not None:
            bits = default.like(wish(position).raw)
            if op is not self.shared.chooses_best and (not freedom.applies.is_constant or freedom.applies):
                ir_context().bounds["choices"] = "what a producer chooses has no use beyond the matched ops"
        else:
            self.shared.have_chosen.add(id(op))
            bits = Word.unknown(f"choice({op.label})", default.width, *self.loop_indices, offset, domain=Domain.LANE)
        if self.is_source and op is not self.shared.chooses_best and is_concrete() and freedom.applies:
            self.shared.free_choices += 1
        return ite(freedom.applies & freedom.allows(bits), bits, default)

"""The executor: the run-time value of each SSA value, and when running it is undefined."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import reduce
from math import prod
from operator import or_
from typing import Any, ClassVar

from attrs import evolve

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.int64 import INT64_MAX, is_dynamic
from verify.base.oddities import note_oddities
from verify.base.small_vector import SmallVector
from verify.base.unknowns import Unknown
from verify.ir.elements import Element
from verify.ir.mixed import Mixed, shown_by_name
from verify.ir.ssa import Block, Either, Operation, Value
from verify.ir.types import Type
from verify.semantics.borrowed import Alias, Borrowed, lenders_of
from verify.semantics.buffers import Storage
from verify.semantics.effects import Call, Effects, Footprint, State
from verify.semantics.lanes import one_nan
from verify.semantics.memory import Memory
from verify.semantics.memrefs import MemRef
from verify.semantics.mode import Mode
from verify.semantics.nondeterminism import Alone, Freedom, chosen_bits
from verify.semantics.producers import as_found_later, check_effects, state_before
from verify.semantics.reductions import Reduction, abstracted, depends_on_order, unrolled
from verify.semantics.scopes import Hazard, Scope
from verify.semantics.sides import Side, World
from verify.semantics.tensors import Lane, Origin, Position, Shape, Tensor, opaque_word, token_of
from verify.smt.terms.allowance import PER_STEP, spend
from verify.smt.terms.paths import current
from verify.smt.terms.symbols import Key
from verify.smt.terms.values import (
    TRUE,
    Bool,
    Int,
    any_of,
    boolean,
    context,
    given,
    integer,
    is_concrete,
    is_under_binder,
    ite,
    only_if,
    unconditionally,
)
from verify.smt.terms.words import Word


class Takes(Enum):
    """The types for which an op's meaning is written. In a file, an op on others is unsupported."""

    NUMBERS = "integers and floats, and vectors and tensors of them"
    ELEMENTS = "any element type, since it only moves or copies elements"
    VALUES = "memrefs too, of any element type"
    ANYTHING = "even the types that have no model, since it only passes values on"

    def covers(self, type_: Type) -> Bool:
        return boolean(self in (Takes.VALUES, Takes.ANYTHING)) | (
            ~type_.is_memref & (type_.element.has_arithmetic | (self is Takes.ELEMENTS))
        )


class Executable(Operation):
    """An op that has a meaning."""

    takes: ClassVar[Takes] = Takes.NUMBERS
    is_its_lowering: ClassVar[bool] = False
    """Whether it just runs its one lowering, once."""
    is_loop: ClassVar[bool] = False
    aliases_tensors: ClassVar[bool] = False
    """Once it is bufferized, its one result is a view of an operand."""
    is_run_by_parent: ClassVar[bool] = False
    """Its meaning is a part of that of the op around it."""
    has_late_body: ClassVar[bool] = False
    """Its body runs when an element is read, so it may have no loops, and no effects but reads."""

    def execute(self, run: Execution) -> list[Tensor]:
        raise NotImplementedError

    @property
    def reveals_nan_bits(self) -> bool:
        """Whether the sign or payload of a NaN among its operands can show in a result that is no NaN."""
        return False

    @property
    def effects(self) -> Effects:
        """Its own, without those of the ops in its regions."""
        return Effects.NONE

    @property
    def inexact_flags(self) -> Mapping[str, Bool]:
        """Whether it has each fast-math flag that allows an inexact result."""
        return {}


def executable(op: Operation) -> Executable:
    assert isinstance(op, Executable)
    return op


class Argument(Value):
    """A value from outside the ops that are run. Its producer, if one is known, runs when it is first read."""

    def contents(self, read: Callable[[Value], Tensor]) -> Tensor:
        """At run time, if no op is known to produce it. `read` gives those of other values."""
        raise NotImplementedError


def _traced(value: Value, tensor: Tensor) -> Tensor:
    """In a concrete run, an element that is not taken from another value has its origin in this one."""

    def at(position: Position) -> Lane:
        lane = tensor.at(position)
        return lane if lane.origin else evolve(lane, origin=Origin(value, tensor.shape, position))

    return evolve(tensor, at=at) if is_concrete() else tensor


class Execution:
    """One run of a list of ops, on one side. Values defined outside it are taken from `outer`."""

    def __init__(self, side: Side, outer: Execution | None = None, scope: Scope | None = None) -> None:
        self.side, self._outer, self.scope = side, outer, scope or side.scope
        self.world, self.is_source = side.world, side.is_source
        self.mode, self.matching = side.world.mode, side.world.matching
        self.is_nested = outer is not None and outer.side is side
        """It runs a region of an op."""
        self.state = State()
        self.loop_indices: Sequence[Int] = ()
        """Those that `linalg.index` reads."""
        self.surroundings = ""
        """Names the run of the innermost region around it whose op has no model."""
        self.runs_late = False
        """It runs when an element is read, and so must leave the state as it is."""
        self.outputs: Sequence[MemRef] = ()
        """If it runs late, those that its op writes meanwhile."""
        self._outputs: dict[int, Sequence[MemRef]] = {}
        self._values: dict[int, Tensor] = {}
        self._states: dict[int, State] = {}
        """For each block that may run late, the state that its op found."""
        self._place: tuple[str, str] | None = None

    def frame(self, scope: Scope) -> Execution:
        """For a run of a region that has values of its own. Its maker hands the state in, and takes it back."""
        inner = Execution(self.side, self, scope)
        inner.loop_indices, inner.surroundings, inner.runs_late = self.loop_indices, self.surroundings, self.runs_late
        inner._place, inner.outputs = self._place, self.outputs
        return inner

    @property
    def hazards(self) -> list[Hazard]:
        """Each way in which this run may be undefined."""
        return self.scope.hazards

    @property
    def calls(self) -> list[Call]:
        return self.scope.calls

    @property
    def footprints(self) -> list[Footprint] | None:
        return self.scope.footprints

    @property
    def path(self) -> Bool:
        """When the op that is now running really runs."""
        return self.scope.path & context()

    @property
    def iteration_support(self) -> int:
        return reduce(or_, (each.term.support for each in self.scope.iteration), 0)

    @property
    def memory(self) -> Memory:
        return self.state.memory

    @memory.setter
    def memory(self, memory: Memory) -> None:
        if self.runs_late:
            raise Unsupported("a write in the body of an op that gives elements")
        self.state = State(memory, self.state.calls)

    def site(self, op: Operation) -> str:
        """Tells one run of `op` from the others that are written out."""
        return f"{self.matching.serial(op)} {self.scope.unrolled}"

    @property
    def undefined(self) -> Bool:
        return any_of(condition for condition, _ in self.hazards)

    def undefined_if(self, condition: Bool, why: str) -> None:
        if condition.is_possible:
            reached = context() if self.runs_late else self.path & self.state.is_alive
            self.side.is_undefined |= (
                reached & condition
            ).term is TRUE.term and self.scope.hazards is self.side.scope.hazards
            self.hazards.append(
                (reached & condition, "{}, in {} at {}".format(why, *self._place) if self._place else why)
            )

    def __getitem__(self, value: Value) -> Tensor:
        if isinstance(value, Either):
            if value.condition.is_constant:
                return self[value.resolved()]
            return ite(value.condition, self[value.then], self[value.otherwise])
        held = self._held(value.resolved())
        return held.used_in(self.memory) if isinstance(held, Borrowed | Alias) else held

    def _held(self, value: Value) -> Tensor:
        if id(value) not in self._values:
            if self._outer is not None:
                return self._outer._held(value)
            if value.producer is not None:
                with unconditionally():
                    self._run_producer(value.producer)
            else:
                assert isinstance(value, Argument)
                self._values[id(value)] = tensor = _traced(value, value.contents(self.__getitem__))
                note_oddities(tensor.shape.oddities)
                # Proofs do without this bound, which only adds inputs to them.
                given(not is_concrete() or tensor.shape.count <= INT64_MAX)
        return self._values[id(value)]

    def _run_producer(self, op: Operation) -> None:
        if not executable(op).effects:
            self.run(op)
            return
        earlier = self.frame(self.scope)
        earlier.state = before = state_before(op)
        results = earlier.run(op)
        check_effects(op, before, earlier.state)
        for value, result in zip(op.results, results, strict=True):
            self.bind(value.resolved(), as_found_later(self.world, value, result))

    def bind(self, value: Value, tensor: Tensor) -> None:
        self._values[id(value)] = tensor

    def has_run(self, value: Value) -> bool:
        """Whether this run itself has reached the definition of `value`."""
        return id(value) in self._values

    def can_read(self, value: Value) -> bool:
        """Whether `value` has been worked out, here or around this run. One from inside a loop is gone after it."""
        return self.has_run(value.resolved()) or (self._outer is not None and self._outer.can_read(value))

    def memref(self, value: Value) -> MemRef:
        """The view that a value of a memref type is."""
        if isinstance(held := self[value], MemRef):
            return held
        value = value.resolved()
        if not isinstance(value, Argument) or value.producer is not None:
            raise Unsupported("an access to a memref that some other op has passed on")
        return self.world.memref(value.name, value.type, Storage.ARGUMENT)

    def run(self, op: Operation) -> list[Tensor]:
        spend(PER_STEP)
        # A producer may be undefined, so it cannot wait until an element is read.
        for _, value in op.uses() if self.matching.shares_source else ():
            self[value]
        self._states.update({id(block): self.state for block in op.blocks()})
        outer, self._place = self._place, self.matching.place(op) or self._place
        try:
            with only_if(op.exists):
                pairs = zip(op.results, executable(op).execute(self), strict=True)
                results = [self._kept(op, value, tensor) for value, tensor in pairs]
        except Unsupported as error:
            raise (error.at(self._place[1]) if self._place else error) from None
        self._place = outer
        if self.side.has_borrowed and executable(op).aliases_tensors:
            results = [self._aliased(op, results[0])]
        self._values.update({id(value.resolved()): tensor for value, tensor in zip(op.results, results, strict=True)})
        return results

    def _aliased(self, op: Operation, result: Tensor) -> Tensor:
        operands = [(value, self[value]) for _, value in op.uses()]
        if not (lenders := [each for _, tensor in operands for each in lenders_of(tensor)]):
            return result

        def again(memory: Memory) -> Tensor:
            frame = self.frame(evolve(self.scope, hazards=[]))
            frame.state = State(memory)
            for value, tensor in operands:
                frame.bind(value.resolved(), tensor)
            return executable(op).execute(frame)[0]

        return Alias(result.shape, result.at, result.token, result.is_poison, lenders=lenders, again=again)

    def _kept(self, op: Operation, value: Value, tensor: Tensor) -> Tensor:
        """With each element worked out once, however many ops read it."""
        type_, has_open_types = value.type, ir_context().has_open_types
        if not has_open_types and type_.is_scalar:
            return Tensor.scalar(self._settled(op, tensor.only, type_.element))
        if isinstance(tensor, MemRef):
            self.undefined_if(
                ~tensor.fits(type_), "a memref does not have the sizes or the layout that its type states"
            )
            return tensor.typed(type_)
        if isinstance(tensor, Borrowed):
            return tensor
        lanes: dict[object, Lane] = {}

        def at(position: Position) -> Lane:
            offset, coordinates = position.offset, position.coordinates or ()
            key: object = tuple(each.term for each in coordinates) if offset is None else offset.term
            # A shortcut that was proved under one condition need not hold under another.
            key = (key, context().term) if has_open_types else key
            if key not in lanes:
                lanes[key] = self._settled(op, tensor.at(position), type_.element)
            return lanes[key]

        shape = tensor.shape
        if self.is_source and not self.is_nested:
            note_oddities(shape.oddities)
        if has_open_types:
            return _traced(value, Tensor(shape, at, token_of(value.name), tensor.is_poison))
        if type_.is_ranked_tensor:
            # Static sizes are then constants, however they were computed.
            self.undefined_if(~shape.fits(type_), "a result does not fit its type")
            shape = Shape.of(
                [shape.size(axis) if is_dynamic(dim) else dim.value for axis, dim in enumerate(type_.dims)]
            )
        return Tensor(shape, at, is_poison=tensor.is_poison)

    def _settled(self, op: Operation, lane: Lane, element: Element) -> Lane:
        self.side.count_step()
        if lane.poison.term.op == "or":
            lane = Lane(lane.bits, self.world.causes.in_order(lane.poison))
        if lane.bits.raw.is_constant and lane.bits.width.is_constant:
            # Products of constants would grow without end.
            return Lane(lane.bits.like(lane.bits.signed), lane.poison, lane.origin)
        if (sweeper := self.world.sweeper) is None:
            return lane
        return sweeper.noted(lane, element) if self.is_source else sweeper.matched(lane, element, self.may_pick_nan(op))

    def inline(self, block: Block, arguments: Sequence[Tensor]) -> list[Tensor]:
        """Runs `block` once, as a part of this run. Arguments that it has no use for may follow its own."""
        self._values.update({id(value): each for value, each in zip(block.arguments.slots(), arguments, strict=False)})
        for op in block.ops:
            self.run(op)
        return [self[value] for value in block.yielded]

    def note_outputs(self, block: Block, values: Sequence[Value]) -> None:
        """The op of `block` writes them while that runs."""
        self._outputs[id(block)] = [held for value in values if isinstance(held := self[value], MemRef)]

    def enter(
        self, block: Block, arguments: Sequence[Tensor], indices: Sequence[Int], iteration: Sequence[Int] | None = None
    ) -> tuple[Bool, list[Tensor]]:
        """Runs `block` for one iteration. Returns whether that is undefined, and what it yields."""
        where = (*self.scope.iteration, *(indices if iteration is None else iteration))
        inner = self.frame(evolve(self.scope, hazards=[], iteration=where))
        inner.state, inner.runs_late, inner.loop_indices = self._states.get(id(block), self.state), True, indices
        inner._place, inner.outputs = None, self._outputs.get(id(block), self.outputs)
        yielded = inner.inline(block, arguments)
        return inner.undefined, yielded

    def index(self, entry: Value | Mixed) -> Int:
        """The number in an index, size or tile. Poison there is undefined."""
        if isinstance(entry, Mixed):
            if entry.operand is None or (entry.is_literal.is_constant and entry.is_literal):
                return entry.literal.value
            with only_if(~entry.is_literal):
                return shown_by_name(entry, ite(entry.is_literal, entry.literal.value, self.index(entry.operand)))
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

    def reduced(self, op: Operation, where: Sequence[Int], reduction: Reduction, name: str = "") -> Sequence[Lane]:
        """The last state of `reduction`, which `op`, or else `name`, and `where` determine."""
        if all(size.is_constant for size in reduction.ranges):
            steps = prod(size.concrete() for size in reduction.ranges)
            if steps <= self.mode.unrolls:
                lanes = unrolled(reduction)
                if reduction.is_unordered and self.is_source and self.mode.is_on_inputs and steps > 1:
                    self.side.has_reordered |= depends_on_order(reduction, lanes)
                return lanes
        identity = name or self.matching.identity(op) + self.scope.name
        unknown = abstracted(reduction, identity, [*where, *self.scope.arguments], self.may_pick_nan(op))
        if not is_under_binder():
            self.side.note_reduction(unknown)
        return unknown.lanes

    def may_pick_nan(self, op: Operation) -> bool:
        return self.matching.reveals_nan(op)

    def choose(self, op: Operation, offset: Int, position: Position, usual: Word, freedom: Freedom) -> Word:
        """The bits of an element that `op` has some freedom to pick."""
        if not freedom.applies.is_possible:
            return usual
        matching, mode = self.matching, self.mode
        self.side.has_chosen |= not matching.has_best_wish(op)
        if (wish := matching.wish(op)) is not None:
            if not matching.has_best_wish(op):
                ir_context().note_bound("choices", "what a producer chooses has no use beyond the matched ops")
            bits = usual.like(wish(position).raw)
            return ite(freedom.applies & freedom.allows(bits), bits, usual)
        matching.note_choice(op)
        is_alone = self.is_source and not matching.is_mirrored(op)
        width = "" if matching.shares_source else f"{usual.width} bits in "
        key = Key(
            Unknown.SOURCE_CHOICE if is_alone else Unknown.CHOICE, op.label, f"{width}{len(self.scope.iteration)} loops"
        )
        if is_alone and not mode.opens_choices:
            return usual
        if not is_alone and not matching.shares_source:
            self.world.choices[key] = usual.width
            if mode.inputs is not None and not mode.fixes_only_shapes and not mode.inputs.gives(key):
                return usual
        return chosen_bits(key, (*self.scope.iteration, offset), usual, freedom, has_twin=not matching.shares_source)

    def relaxed(self, op: Executable, exact: Word) -> Word:
        """A result that flags may let be inexact. They have no formal meaning, so no verdict rests on one."""
        flags = op.inexact_flags
        if self.mode.inputs is not None:
            self.side.is_inexact |= any_of(flags.values()).is_possible
            return exact
        if not (is_relaxed := self.matching.is_relaxed(op, flags, self.is_source)).is_possible:
            return exact
        anything = opaque_word(Key("inexact", op.label), exact.width, one_nan(exact, op.type.element))
        return ite(is_relaxed, anything, exact)


def lone_run() -> Execution:
    """Of some ops that are compared with nothing."""
    matching, mode = Alone(), Mode(inputs=current().model)
    matching.begin(mode)
    return Execution(Side(World(matching, mode), is_source=True))

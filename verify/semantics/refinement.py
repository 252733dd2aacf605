"""The ways in which a target may fail to refine its source: in a value, in memory, or in what it calls."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from functools import partial
from itertools import product
from math import inf

from attrs import frozen

from verify.base.context import ir_context
from verify.base.faults import Claim
from verify.base.int64 import INT64_MAX
from verify.base.needs import Need
from verify.base.oddities import assumed_away
from verify.ir.elements import Element
from verify.ir.ssa import Value
from verify.ir.types import Type
from verify.semantics.buffers import Buffer, Location, Storage, are_laid_out_alike
from verify.semantics.effects import Call, State
from verify.semantics.index_width import as_read
from verify.semantics.lanes import same_value
from verify.semantics.memory import Memory, written_apart
from verify.semantics.memrefs import MemRef
from verify.semantics.sides import World
from verify.semantics.strides import contains
from verify.semantics.tensors import ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.linear import equal
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import TRUE, Bool, Int, all_of, any_of, unknown_int
from verify.smt.theories.quantifiers import witnessed


@frozen(eq=False)
class Output:
    """A result, an argument of a call, or the contents of a buffer, as each side has it."""

    number: int
    call: Call | None
    type: Type
    before: Tensor
    after: Tensor
    applies: Bool
    inexact_flags: tuple[frozenset[str] | None, frozenset[str] | None]
    """Those that each side's may depend on, where they are known before the run."""
    buffer: str = ""
    """The name of the one whose contents it is."""
    hints: Sequence[Position] = ()
    """Where a difference is likeliest, for a tensor that is too large to go through."""

    @property
    def name(self) -> str:
        if self.buffer:
            return f"the buffer of {self.buffer}" + (f", when {self.call.title} is called," if self.call else "")
        return f"argument {self.number} of {self.call.title}" if self.call else f"result {self.number}"


@frozen(eq=False)
class Compared:
    """One element of an output."""

    output: Output
    position: Position
    inside: Bool
    unknowns: Sequence[Int]
    """Those that make the position an arbitrary one."""
    old: Lane
    new: Lane


@frozen(eq=False)
class Violation:
    """One way in which a claim may fail."""

    claim: Claim
    happens: Bool
    text: str = ""
    output: Output | None = None
    element: Compared | None = None


def argument_name(number: int) -> str:
    return f"argument {number}"


def _witness(hazard: str, serial: int, high: float) -> Term:
    return unknown_int(Key("position", hazard, f"{serial} up to {high}"), role=Role.POSITION, low=0, high=high).term


def _result_oddities(old: Lane, new: Lane, element: Element, counts: Bool) -> dict[Need, Bool]:
    """A fault may need an odd number that no input has: an overflow to infinity, or a zero that differs in its sign."""
    before, after = element.oddities_of(old.bits), element.oddities_of(new.bits)
    if Need.NON_FINITE not in before:
        return {}
    flips = (before[Need.SIGNED_ZERO] & new.bits.equals(0)) | (after[Need.SIGNED_ZERO] & old.bits.equals(0))
    return {Need.NON_FINITE: counts & before[Need.NON_FINITE], Need.SIGNED_ZERO: counts & ~new.poison & flips}


def undefined_ways(hazards: Sequence[tuple[Bool, str]], excluded: Container[Term]) -> Iterator[Violation]:
    """Of the target's `hazards`, but for those that the source has too."""
    for condition, why in hazards:
        if condition.term not in excluded:
            happens = condition.term
            happens = happens if ir_context().has_open_types else witnessed(happens, partial(_witness, why))
            yield Violation(Claim.DEFINED, Bool(happens), why)


def _rounds(calls: Sequence[Call]) -> dict[object, list[Call]]:
    """By callee, and by callee and number, so that a long list of calls is not compared pair by pair."""
    found: dict[object, list[Call]] = defaultdict(list)
    for call in calls:
        found[call.callee, call.number.term].append(call)
        found[call.callee].append(call)
    return found


def _promises_less(old: MemRef, new: MemRef) -> Bool:
    """Whether code that is given `new` may be undefined where it frees that, or relies on its alignment."""

    def is_weaker(a: Buffer, b: Buffer) -> bool:
        return b.is_on_stack > a.is_on_stack or b.alignment < a.alignment

    return any_of(a.applies & b.applies & is_weaker(a.buffer, b.buffer) for a, b in product(old.backings, new.backings))


class Differences:
    """Collects what two runs must agree on, and lists the ways in which they may not."""

    def __init__(self, world: World, is_exact: bool = False, is_final: bool = False) -> None:
        """With `is_exact`, something may yet see which NaN a value holds.

        With `is_final` it compares what leaves the function, which is all that `--assume-no` speaks of.
        """
        self._world, self._mode, self._is_exact, self._is_final = world, world.mode, is_exact, is_final
        self._found: list[Violation] = []
        self._outputs: list[Output] = []

    def _flags(self, old: Value | None, new: Value | None) -> tuple[frozenset[str] | None, frozenset[str] | None]:
        return self._world.matching.inexact_flags(old, True), self._world.matching.inexact_flags(new, False)

    def values(self, output: Output, memories: tuple[Memory, Memory]) -> None:
        """The buffers that a memref views must have escaped."""
        if not (isinstance(output.before, MemRef) and isinstance(output.after, MemRef)):
            self._outputs.append(output)
            return
        old, new = memories[0].resolved(output.before), memories[1].resolved(output.after)
        counts = output.applies & ~old.is_poison
        self._found.append(Violation(Claim.POISON, counts & new.is_poison, f"{output.name} is poison in the target"))
        self._found.append(Violation(Claim.SHAPE, counts & ~old.shape.equals(new.shape), output=output))
        text = f"{output.name} views other elements in the target than in the source"
        self._found.append(Violation(Claim.VALUE, counts & ~old.is_same_view(new), text))
        if self._mode.lets_callees_write:
            text = f"{output.name} has another pointer, or is a buffer that cannot be freed or is less aligned"
            is_worse = _promises_less(old, new) | ~old.has_same_pointer(new)
            self._found.append(Violation(Claim.DEFINED, counts & is_worse, text))

    def results(
        self, values: Sequence[tuple[Value, Value]], tensors: Sequence[tuple[Tensor, Tensor]], applies: Bool,
        memories: tuple[Memory, Memory], call: Call | None = None,
    ) -> None:  # fmt: skip
        for number, (pair, held) in enumerate(zip(values, tensors, strict=True)):
            self.values(Output(number, call, pair[0].type, *held, applies, self._flags(*pair)), memories)

    def carried(
        self, type_: Type, old: Tensor, new: Tensor, memories: tuple[Memory, Memory], applies: Bool = TRUE
    ) -> None:
        """A value that is passed on within the function."""
        self.values(Output(0, None, type_, old, new, applies, (None, None)), memories)
        if not isinstance(old, MemRef):
            # The target goes on with the source's value, so it must not have a shape where that has none.
            self._found.append(Violation(Claim.SHAPE, applies & ~old.shape.equals(new.shape)))

    def memory(self, old: Memory, new: Memory, applies: Bool, call: Call | None = None, is_kept: bool = False) -> None:
        """All that a caller or a callee can reach. With `is_kept`, the target goes on with the source's contents."""
        for buffer, is_inside in written_apart(old.outside, new.outside).values():
            twins = (buffer, buffer)
            if buffer.storage is Storage.ESCAPED:
                found = [[each for each in memory.escaped.values() if each.key == buffer.key] for memory in (old, new)]
                # Where only one side has handed it out, the two differ in some memref or call.
                twins = (found[0][0], found[1][0]) if all(found) else twins
            is_gone = old.is_freed(twins[0]) & (new.is_freed(twins[1]) if is_kept else TRUE)
            self.buffers(twins, (old, new), applies & ~is_gone, is_inside, call)
        self.frees(old, new, applies)

    def frees(self, old: Memory, new: Memory, applies: Bool) -> None:
        for buffer, when in new.freed.items():
            if buffer.storage is not Storage.LOCAL:
                text = f"the target frees the buffer of {buffer.name}, and the source does not"
                self._found.append(Violation(Claim.VALUE, applies & when & ~old.is_freed(buffer), text))

    def buffers(
        self, twins: tuple[Buffer, Buffer], memories: tuple[Memory, Memory], applies: Bool, is_inside: bool = True,
        call: Call | None = None,
    ) -> None:  # fmt: skip
        """Without `is_inside`, some write may have gone past the buffer's own view."""
        first, second = twins
        same_layout = are_laid_out_alike(first, second)
        by_offset = not (is_inside and first.has_coordinates and second.has_coordinates and same_layout.is_possible)
        if first is not second and not self._mode.is_on_inputs:
            alike = (first.extent == second.extent) if by_offset else same_layout
            self._found.append(Violation(Claim.SHAPE, applies & ~alike, f"the buffers of {first.name} differ in size"))
        extent = first.extent.min(second.extent)
        # A pointer from elsewhere may lie inside its allocation, and a negative stride then reaches before it.
        is_given = first.storage in (Storage.ARGUMENT, Storage.FOREIGN) and self._mode.lets_callees_write
        before = extent if is_given else ZERO
        shape = Shape.of([before + extent] if by_offset else first.sizes)

        def contents(buffer: Buffer, memory: Memory) -> Tensor:
            def at(position: Position) -> Lane:
                place = position.coordinates_in(shape)
                return memory.read(Location(buffer, place[0] - before) if by_offset else buffer.location(place))

            return Tensor(shape, at)

        tensors = contents(first, memories[0]), contents(second, memories[1])
        stored = (each for memory in memories if self._mode.is_on_inputs for each in memory.stored_in(first))
        places = ([each.offset] if by_offset else each.coordinates for each in stored)
        hints = [Position(coordinates=place) for place in places if place is not None]
        flags = self._flags(None, None)
        self._outputs.append(Output(0, call, Type(first.element), *tensors, applies, flags, first.name, hints))

    def calls(self, source: Sequence[Call], target: Sequence[Call], optional: Sequence[Call] = ()) -> None:
        """Both must make the same calls in the same order. The source makes the `optional` ones in some loop."""
        matched: dict[Call, list[Bool]] = defaultdict(list)
        rounds = _rounds([*source, *optional])
        for new in target:
            twins = rounds.get((new.callee, new.number.term), [])
            is_plain = any(old.happens.term is new.happens.term for old in twins)
            for old in twins if is_plain else rounds.get(new.callee, ()):
                if (same := equal(old.number, new.number)).is_possible:
                    matched[old].append(same & new.happens)
                    matched[new].append(same & old.happens)
                    both, memories = same & old.happens & new.happens, (old.memory, new.memory)
                    values = list(zip(old.arguments, new.arguments, strict=True))
                    self.results(values, list(zip(old.tensors, new.tensors, strict=True)), both, memories, old)
                    self.memory(*memories, both, old)
        for calls, own, other in ((source, "source", "target"), (target, "target", "source")):
            for call in calls:
                text = f"the {own} {'runs' if call.op_name else 'calls'} {call.title} where the {other} does not"
                self._found.append(Violation(Claim.CALLS, call.happens & ~any_of(matched[call]), text))

    def call_counts(self, old: State, new: State, applies: Bool = TRUE) -> None:
        """Those that a loop makes are not listed, so it takes this to see that none is missing."""
        differs = (old.is_alive | new.is_alive) & ~equal(old.calls, new.calls)
        self._found.append(Violation(Claim.CALLS, applies & differs, "the two sides make different numbers of calls"))

    def violations(self) -> Iterator[Violation]:
        """Those of elements come last, and may take for granted that the others do not happen."""
        yield from sorted(self._found, key=lambda each: each.claim is not Claim.CALLS)
        for output in self._outputs:
            same_shape = output.before.is_poison | output.before.shape.equals(output.after.shape)
            yield Violation(Claim.SHAPE, output.applies & ~same_shape, output=output)
        for number, output in enumerate(self._outputs):
            for element in self._elements(number, output):
                yield from self._differences(element)

    def any(self) -> Bool:
        return any_of(each.happens for each in self.violations())

    def _differences(self, element: Compared) -> Iterator[Violation]:
        output = element.output
        old, new = (as_read(lane, output.type) for lane in (element.old, element.new))
        reached = output.applies & element.inside
        counts = reached & ~old.poison
        is_usual = TRUE
        if self._is_final and not (output.call and output.call.op_name):
            is_usual = ~assumed_away(partial(_result_oddities, old, new, output.type.element, counts))
        yield Violation(Claim.POISON, reached & (new.poison & ~old.poison) & is_usual, "", output, element)
        differs = ~same_value(old.bits, new.bits, output.type.element, self._is_exact or output.call is not None)
        yield Violation(Claim.VALUE, counts & differs & is_usual, "", output, element)

    def _elements(self, number: int, output: Output) -> Iterator[Compared]:
        if output.before is output.after or not output.applies.is_possible:
            return
        for position, inside, unknowns in self._positions(f"#{number}" if number else "", output):
            if inside.is_possible:
                yield Compared(
                    output, position, inside, unknowns, output.before.at(position), output.after.at(position)
                )

    def _positions(self, name: str, output: Output) -> Iterator[tuple[Position, Bool, Sequence[Int]]]:
        """Every position of a small tensor. Of any other an arbitrary one, and when it is in bounds."""
        shape = output.before.shape

        def below(kind: str, size: Int) -> Int:
            high = inf if ir_context().has_open_types else min(max(size.term.high - 1, 0), INT64_MAX)
            return unknown_int(Key(kind, name), role=Role.POSITION, low=0, high=high)

        if shape.count.is_constant and shape.count.concrete() <= max(self._mode.enumerates, 1):
            yield from ((position, TRUE, ()) for position in shape.positions())
        elif shape.rank.term.high > t.EXPANSION_LIMIT:
            offset = below("lane", shape.count)
            yield Position(offset=offset), (offset < shape.count).shown_as("in_bounds({})", offset), [offset]
        else:
            point = [below(f"i{axis}", size) for axis, size in enumerate(shape.sizes())]
            inside = all_of(index < size for index, size in zip(point, shape.sizes(), strict=True))
            inside = inside.shown_as(f"in_bounds({', '.join(['{}'] * len(point))})", *point)
            yield Position(coordinates=point), inside, [index for index in point if not index.is_constant]
            if self._mode.is_on_inputs and shape.count > 0:
                # The last element is where a bound that is off shows.
                yield Position(coordinates=[size - 1 for size in shape.sizes()]), TRUE, ()
            yield from ((hint, contains(shape.sizes(), hint.coordinates or ()), ()) for hint in output.hints)

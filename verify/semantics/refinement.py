"""Runs a source and a target on the same inputs, and lists the ways in which the target may fail to refine it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from enum import StrEnum
from functools import partial
from itertools import product
from math import inf

from attrs import frozen

from verify.base.context import ir_context
from verify.base.int64 import INT64_MAX
from verify.base.needs import Need
from verify.base.oddities import assumed_away
from verify.ir.elements import Element
from verify.ir.ssa import Block, Value
from verify.ir.types import Type
from verify.semantics.execution import Execution
from verify.semantics.index_width import as_read
from verify.semantics.lanes import same_value
from verify.semantics.sides import Call, Side, World
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import TRUE, Bool, Int, all_of, any_of, unknown_int
from verify.smt.theories.quantifiers import witnessed


class Claim(StrEnum):
    """What refinement asks. A wrong value comes first, since a program can print it."""

    VALUE = "the target must equal the source"
    SHAPE = "the target must have the source's shape"
    CALLS = "the target must make the calls of the source"
    DEFINED = "the target must be defined"
    POISON = "the target must not be more poisonous than the source"


@frozen(eq=False)
class Output:
    """A result, or an argument of a call, as each side has it."""

    number: int
    call: Call | None
    type: Type
    before: Tensor
    after: Tensor
    applies: Bool
    inexact_flags: tuple[frozenset[str] | None, frozenset[str] | None]
    """Those that each side's may depend on, where they are known before the run."""

    @property
    def name(self) -> str:
        return f"argument {self.number} of @{self.call.callee}" if self.call else f"result {self.number}"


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


class Comparison:
    """Both sides are blocks with the same arguments. The source runs at once, and the target when it is asked about."""

    def __init__(self, source: Block, target: Block, world: World, is_observed: Bool = TRUE) -> None:
        """Unless `is_observed`, nothing reads the results."""
        world.matching.begin(world.mode)
        self.world, self.mode, self.blocks, self._is_observed = world, world.mode, (source, target), is_observed
        self.source, self.target = Side(world, is_source=True), Side(world, is_source=False)
        self.arguments = [world.unknown(argument_name(n), value.type) for n, value in enumerate(source.arguments)]
        self.source_run = Execution(self.source)
        self.before = self.source_run.inline(source, self.arguments)
        self.after: list[Tensor] = []
        # To exclude every choice of the source's, the target must make its own in the ops that both have.
        shares = world.matching.shares_source and not world.mode.opens_choices
        self.target_run = Execution(self.target, self.source_run if shares else None)

    @property
    def is_defined(self) -> Bool:
        """Whether the inputs so far can exist, and the source is defined on them."""
        legal = all_of(tensor.shape.count <= INT64_MAX for _, tensor in self.world.unknowns.values())
        return legal & ~self.source_run.undefined

    def violations(self) -> Iterator[Violation]:
        """Those of elements come last, and may take for granted that the others do not happen."""
        (source, target), run = self.blocks, self.target_run
        for value, tensor in zip(source.arguments, self.arguments, strict=True):
            if self.world.sweeper and value.type.is_scalar:
                self.world.sweeper.noted(tensor.only, value.type.element)
        self.after = run.inline(target, self.arguments)
        self.world.matching.hear_target(self.after, self.source_run.__getitem__)
        excluded = {condition.term for condition, _ in self.source_run.hazards}
        for condition, why in run.hazards:
            if condition.term not in excluded:
                happens = condition.term
                happens = happens if ir_context().has_open_types else witnessed(happens, partial(_witness, why))
                yield Violation(Claim.DEFINED, Bool(happens), why)
        outputs = yield from self._calls()
        for number, (old, new) in enumerate(zip(source.yielded, target.yielded, strict=True)):
            tensors, applies = (self.before[number], self.after[number]), self.source.is_alive & self._is_observed
            outputs.append(Output(number, None, old.type, *tensors, applies, self._flags(old, new)))
        for output in outputs:
            same_shape = output.before.is_poison | output.before.shape.equals(output.after.shape)
            yield Violation(Claim.SHAPE, output.applies & ~same_shape, output=output)
        for number, output in enumerate(outputs):
            for element in self._elements(number, output):
                yield from self._differences(element)

    def _differences(self, element: Compared) -> Iterator[Violation]:
        output = element.output
        old, new = (as_read(lane, output.type) for lane in (element.old, element.new))
        reached = output.applies & element.inside
        counts = reached & ~old.poison
        is_usual = ~assumed_away(partial(_result_oddities, old, new, output.type.element, counts))
        yield Violation(Claim.POISON, reached & (new.poison & ~old.poison) & is_usual, "", output, element)
        differs = ~same_value(old.bits, new.bits, output.type.element, exactly=output.call is not None)
        yield Violation(Claim.VALUE, counts & differs & is_usual, "", output, element)

    def _flags(self, old: Value, new: Value) -> tuple[frozenset[str] | None, frozenset[str] | None]:
        return self.world.matching.inexact_flags(old, True), self.world.matching.inexact_flags(new, False)

    def _calls(self) -> Generator[Violation, None, list[Output]]:
        """Both must make the same calls in the same order."""
        outputs = []
        matched: dict[Call, list[Bool]] = defaultdict(list)
        for old, new in product(self.source.calls, self.target.calls):
            if old.callee == new.callee and (same := old.number == new.number).is_possible:
                matched[old].append(same & new.happens)
                matched[new].append(same & old.happens)
                for number, values in enumerate(zip(old.arguments, new.arguments, strict=True)):
                    tensors, both = (old.tensors[number], new.tensors[number]), same & old.happens & new.happens
                    outputs.append(Output(number, old, values[0].type, *tensors, both, self._flags(*values)))
        for side, own, other in ((self.source, "source", "target"), (self.target, "target", "source")):
            for call in side.calls:
                text = f"the {own} calls @{call.callee} where the {other} does not"
                yield Violation(Claim.CALLS, call.happens & ~any_of(matched[call]), text)
        return outputs

    def _elements(self, number: int, output: Output) -> Iterator[Compared]:
        for position, inside, unknowns in self._positions(f"#{number}" if number else "", output.before.shape):
            if output.applies.is_possible and inside.is_possible:
                yield Compared(
                    output, position, inside, unknowns, output.before.at(position), output.after.at(position)
                )

    def _positions(self, name: str, shape: Shape) -> Iterator[tuple[Position, Bool, Sequence[Int]]]:
        """Every position of a small tensor. Of any other an arbitrary one, and when it is in bounds."""

        def below(kind: str, size: Int) -> Int:
            high = inf if ir_context().has_open_types else min(max(size.term.high - 1, 0), INT64_MAX)
            return unknown_int(Key(kind, name), role=Role.POSITION, low=0, high=high)

        if shape.count.is_constant and shape.count.concrete() <= max(self.mode.enumerates, 1):
            yield from ((position, TRUE, ()) for position in shape.positions())
        elif shape.rank.term.high > t.EXPANSION_LIMIT:
            offset = below("lane", shape.count)
            yield Position(offset=offset), (offset < shape.count).shown_as("in_bounds({})", offset), [offset]
        else:
            point = [below(f"i{axis}", size) for axis, size in enumerate(shape.sizes())]
            inside = all_of(index < size for index, size in zip(point, shape.sizes(), strict=True))
            inside = inside.shown_as(f"in_bounds({', '.join(['{}'] * len(point))})", *point)
            yield Position(coordinates=point), inside, [index for index in point if not index.is_constant]

"""Runs both functions on the same inputs, and lists the ways in which the target may fail to refine the source."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from enum import IntEnum
from functools import partial
from itertools import product

from attrs import frozen

from verify.base.int64 import INT64_MAX
from verify.dialects.arith.index_width import as_read
from verify.ir.types import Type
from verify.ir.values import Value
from verify.prove.functions.lanes import Causes, same_value
from verify.prove.functions.mode import Mode
from verify.prove.functions.side import Call, Side, SideRun
from verify.prove.sweeping import Sweep
from verify.semantics.pairing import Pairing
from verify.semantics.tensors import Lane, Position, Shape, Tensor, unknown_tensor
from verify.smt.terms import dag as t
from verify.smt.terms.dag import Term
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import TRUE, Bool, Int, all_of, any_of, unknown_int
from verify.smt.theories.quantifiers import witnessed


class Kind(IntEnum):
    UNDEFINED = 0
    CALL = 1
    SHAPE = 2
    POISON = 3
    VALUE = 4


@frozen(eq=False)
class Output:
    """A result, or an argument of a call, as each function has it."""

    number: int
    call: Call | None
    type: Type
    before: Tensor
    after: Tensor
    applies: Bool
    inexact_flags: tuple[frozenset[str], frozenset[str]]

    @property
    def name(self) -> str:
        return f"argument {self.number} of @{self.call.callee}" if self.call else f"result {self.number}"


@frozen(eq=False)
class Element:
    output: Output
    position: Position
    inside: Bool
    unknowns: Sequence[Int]
    """Those that make the position an arbitrary one."""
    old: Lane
    new: Lane


@frozen(eq=False)
class Fault:
    kind: Kind
    happens: Bool
    text: str = ""
    output: Output | None = None
    element: Element | None = None


def argument_name(number: int) -> str:
    return f"argument {number}"


def _witness(hazard: str, serial: int, high: float) -> Term:
    return unknown_int(f"position({hazard})[{serial} up to {high}]", role=Role.POSITION, low=0, high=high).term


class Comparison:
    def __init__(self, pairing: Pairing, mode: Mode) -> None:
        pairing.label_source(mode.pairs_choices)
        self.pairing, self.mode = pairing, mode
        self.sweep = Sweep() if mode.sweeps else None
        self.causes = Causes()
        self.unknowns: dict[str, tuple[Type, Tensor]] = {}
        """The arguments, and the results of calls."""
        self.choices: dict[str, int] = {}
        """The width of each that the target makes."""
        self.source, self.target = Side(self, pairing.source, True), Side(self, pairing.target, False)
        values = pairing.source.body.block.arguments
        self.arguments = [self.unknown(argument_name(number), value.type) for number, value in enumerate(values)]
        run = SideRun(self.source)
        self.before = run.inline(pairing.source.body.block, self.arguments)
        self.after: list[Tensor] = []
        self._hazards = run.hazards
        self.undefined = run.undefined

    def unknown(self, name: str, type_: Type) -> Tensor:
        if name not in self.unknowns:
            self.unknowns[name] = type_, unknown_tensor(name, type_, None)
        return self.unknowns[name][1]

    @property
    def is_legal(self) -> Bool:
        """Whether the inputs so far can exist."""
        return all_of(tensor.shape.count <= INT64_MAX for _, tensor in self.unknowns.values())

    def faults(self) -> Iterator[Fault]:
        """Each may take for granted that those of an earlier kind do not happen."""
        if self.sweep:
            for number, tensor in enumerate(self.arguments):
                if (type_ := self.unknowns[argument_name(number)][0]).is_scalar:
                    self.sweep.noted(tensor.only, type_.element)
        run = SideRun(self.target)
        self.after = run.inline(self.target.wiring.body.block, self.arguments)
        excluded = {condition.term for condition, _ in self._hazards}
        for condition, why in run.hazards:
            if condition.term not in excluded:
                yield Fault(Kind.UNDEFINED, Bool(witnessed(condition.term, partial(_witness, why))), why)
        outputs = yield from self._calls()
        yielded = (side.wiring.body.block.yielded for side in (self.source, self.target))
        for number, (old, new) in enumerate(zip(*yielded, strict=True)):
            tensors = self.before[number], self.after[number]
            outputs.append(Output(number, None, old.type, *tensors, self.source.is_alive, self._flags(old, new)))
        for output in outputs:
            same_shape = output.before.is_poison | output.before.shape.equals(output.after.shape)
            yield Fault(Kind.SHAPE, output.applies & ~same_shape, output=output)
        for number, output in enumerate(outputs):
            for element in self._elements(number, output):
                old, new = (as_read(lane, output.type) for lane in (element.old, element.new))
                counts = output.applies & element.inside & ~old.poison
                yield Fault(
                    Kind.POISON, output.applies & element.inside & (new.poison & ~old.poison), "", output, element
                )
                differs = ~same_value(old.bits, new.bits, output.type.element, exactly=output.call is not None)
                yield Fault(Kind.VALUE, counts & differs, "", output, element)

    def _flags(self, old: Value, new: Value) -> tuple[frozenset[str], frozenset[str]]:
        return self.source.wiring.inexact_flags[id(old)], self.target.wiring.inexact_flags[id(new)]

    def _calls(self) -> Generator[Fault, None, list[Output]]:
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
                yield Fault(Kind.CALL, call.happens & ~any_of(matched[call]), text)
        return outputs

    def _elements(self, number: int, output: Output) -> Iterator[Element]:
        for position, inside, unknowns in self._positions(f"output {number}", output.before.shape):
            if output.applies.is_possible and inside.is_possible:
                yield Element(output, position, inside, unknowns, output.before.at(position), output.after.at(position))

    def _positions(self, name: str, shape: Shape) -> Iterator[tuple[Position, Bool, Sequence[Int]]]:
        def below(axis: int | str, size: Int) -> Int:
            high = min(max(size.term.high - 1, 0), INT64_MAX)
            return unknown_int(f"position({name})[{axis}]", role=Role.POSITION, low=0, high=high)

        if shape.count.is_constant and shape.count.concrete() <= max(self.mode.enumerates, 1):
            yield from ((position, TRUE, ()) for position in shape.positions())
        elif shape.rank.term.high > t.EXPANSION_LIMIT:
            offset = below("flat", shape.count)
            yield Position(offset=offset), offset < shape.count, [offset]
        else:
            point = [below(axis, size) for axis, size in enumerate(shape.sizes())]
            inside = all_of(index < size for index, size in zip(point, shape.sizes(), strict=True))
            yield Position(coordinates=point), inside, [index for index in point if not index.is_constant]

"""The obligations that make the new IR refine the old."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from attrs import frozen

from verify.asm.printer import lane_text
from verify.base.context import ir_context
from verify.base.faults import Fault, oblige
from verify.base.small_vector import SmallVector
from verify.ir.elements import Element, Family
from verify.ir.operation import Operation, Part, uses_in
from verify.ir.values import Operands, Value
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.dag import EXPANSION_LIMIT
from verify.smt.terms.symbols import Role
from verify.smt.terms.values import Bool, all_of, given, is_concrete, ite, only_if, unknown_int
from verify.smt.terms.words import Word
from verify.symbolic.source import Input

MAX_CONCRETE_ELEMENTS = 4096
"""A larger counterexample is compared only at the position that the solver names."""


def _positions(name: str, shape: Shape) -> Iterator[tuple[Bool, Position]]:
    """An arbitrary position and when it is in bounds, or every position of a small concrete tensor."""
    if is_concrete() and shape.count <= MAX_CONCRETE_ELEMENTS:
        yield from ((shape.count > 0, position) for position in shape.positions())
    elif shape.rank.term.high > EXPANSION_LIMIT:
        offset = unknown_int(f"lane{name}", role=Role.POSITION, low=0)
        yield (offset < shape.count).shown_as("in_bounds({})", offset), Position(offset=offset)
    else:
        sizes = shape.sizes()
        point = [unknown_int(f"i{axis}{name}", role=Role.POSITION, low=0) for axis in range(len(sizes))]
        inside = all_of(index < size for index, size in zip(point, sizes, strict=True))
        yield (inside.shown_as(f"in_bounds({', '.join(['{}'] * len(point))})", *point), Position(coordinates=point))


def _same_value(source: Lane, target: Lane, element: Element) -> Bool:
    narrow_index = ir_context().index_width.concrete() < 64
    width = (
        ite(element.has_family(Family.INDEX), ir_context().index_width, element.width)
        if narrow_index
        else element.width
    )
    return element.holds_alike(Word(width, source.bits.raw), target.bits)


def _operands(op: Operation) -> list[Value]:
    return [value for _, value in op.uses()] + [value for block in op.blocks() for _, value in block.uses()]


def _producers(values: Iterable[Value]) -> Iterator[Operation]:
    for value in (each.resolved() for held in values for _, each in uses_in(held)):
        if isinstance(value, Input) and value.producer is not None:
            yield value.producer
            yield from _producers(_operands(value.producer))


def _reads_the_source(held: Value | Operands) -> bool:
    return any(isinstance(value, Input) for _, value in uses_in(held))


def _takes_only_sizes(op: Operation) -> bool:
    data = (held for held in op.parts(Part.OPERAND) if not (op.lists_hold_scalars and isinstance(held, SmallVector)))
    return not op.blocks() and not any(map(_reads_the_source, data))


def _at_same_offset(tensor: Tensor, shape: Shape, position: Position) -> Word:
    return tensor.at(Position(offset=position.offset_in(shape))).bits


@frozen(eq=False)
class Difference:
    shape: Shape
    position: Position
    old: Lane
    new: Lane
    element: Element


class Comparison:
    """Runs the source and the target on the same inputs."""

    def __init__(
        self, root: Operation, replaced: Operation, new_ops: list[Operation], replacements: Sequence[Value]
    ) -> None:
        """`replaced` is `root` or its user."""
        self.replaced = replaced
        self.source = Execution()
        self.before = self.source.run(root)
        if replaced is not root:
            self.before = self.source.run(replaced)
        self.target = Execution(self.source)
        self.target.is_source = False
        self._new_ops, self._replacements = new_ops, replacements
        self.after: list[Tensor] = []
        self.difference: Difference | None = None
        """The first element that differs, in a concrete run."""

    def check(self) -> None:
        given(~self.source.undefined, "the source is defined")
        self._run_target()
        for condition, why in self.target.hazards:
            oblige(Fault.MISCOMPILE, ~condition, "the target must be defined", lambda why=why: why)  # type: ignore[misc]
        pairs = list(enumerate(zip(self.before, self.after, strict=True)))
        with only_if(self.replaced.exists):
            for number, (before, after) in self.replaced.used(pairs):
                self._compare(number, before, after)

    def _run_target(self) -> None:
        for op in self._new_ops:
            self.target.run(op)
        self.after = [self.target[value] for value in self._replacements]
        if len(self.after) == 1:
            self._wish_for(self.after[0])

    def _wish_for(self, result: Tensor) -> None:
        """Where the replaced op may choose, its best choice is whatever the target gives.

        A target made from sizes alone reads nothing that a producer chose. There, each producer may choose the
        target's element at the same offset.
        """
        shared = self.source.shared
        shared.chooses_best = self.replaced
        shared.wishes[id(self.replaced)] = lambda position: result.at(position).bits
        if any(map(_reads_the_source, self._replacements)) or not all(map(_takes_only_sizes, self._new_ops)):
            return
        kept = _producers(value for op in self._new_ops for value in _operands(op))
        taken = {id(op) for op in kept} | shared.have_chosen
        for op in _producers(_operands(self.replaced)):
            if id(op) not in taken and len(op.results) == 1:
                shared.wishes[id(op)] = partial(_at_same_offset, result, self.source[op.result].shape)

    def _compare(self, number: int, before: Tensor, after: Tensor) -> None:
        element = self.replaced.results[number].type.element
        same_shape = before.is_poison | before.shape.equals(after.shape)
        oblige(Fault.MISCOMPILE, same_shape, "the target must have the source's shape")
        for inside, position in _positions(f"#{number}" if number else "", before.shape):
            old, new = before.at(position), after.at(position)

            def got(old: Lane = old, new: Lane = new, position: Position = position) -> str:
                self.difference = Difference(before.shape, position, old, new, element)
                return f"{lane_text(new, element)} for {lane_text(old, element)}"

            with only_if(inside & ~old.poison):
                oblige(Fault.MISCOMPILE, ~new.poison, "the target must not be more poisonous than the source", got)
                oblige(Fault.MISCOMPILE, _same_value(old, new, element), "the target must equal the source", got)

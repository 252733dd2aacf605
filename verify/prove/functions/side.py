"""Runs one of the two functions."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Sequence
from math import prod
from typing import TYPE_CHECKING

from attrs import frozen

from verify.base.errors import Unsupported
from verify.base.int64 import is_dynamic
from verify.ir.blocks import Block
from verify.ir.elements import Element
from verify.ir.function import Fold, FunctionRun, Node, Number
from verify.ir.operation import Operation
from verify.ir.types import Type
from verify.ir.values import Either, Value
from verify.prove import induction as folds
from verify.prove.functions.mode import TooLarge
from verify.semantics.execution import Execution, Freedom
from verify.semantics.pairing import SOURCE, Wiring
from verify.semantics.tensors import Lane, Position, Shape, Tensor, opaque_word
from verify.smt.terms.floats import Float
from verify.smt.terms.softfloat import FORMATS
from verify.smt.terms.symbols import Domain, Role
from verify.smt.terms.values import TRUE, Bool, Int, context, integer, is_under_binder, ite, unknown_bool
from verify.smt.terms.words import Word

if TYPE_CHECKING:
    from verify.prove.functions.comparison import Comparison

_MAX_STEPS = 400_000


def answer_name(callee: str, call: int, result: int) -> str:
    return f"result {result} of @{callee} in call {call}"


@frozen(eq=False)
class Call:
    """Of a function that is only declared."""

    callee: str
    happens: Bool
    number: Int
    arguments: Sequence[Value]
    tensors: Sequence[Tensor]
    results: Sequence[Tensor]


class Side:
    """What all the regions of one function share in a run."""

    def __init__(self, comparison: Comparison, wiring: Wiring, is_source: bool) -> None:
        self.comparison, self.wiring, self.is_source = comparison, wiring, is_source
        self.mode = comparison.mode
        self.calls: list[Call] = []
        self.call_count = integer(0)
        self.is_alive = TRUE
        """Each call so far has returned."""
        self.folds: list[folds.Abstracted] = []
        self.has_chosen = False
        self.has_approximated = False
        self.steps = 0

    def settled(self, op: Operation, lane: Lane, element: Element) -> Lane:
        self.steps += 1
        if self.steps > _MAX_STEPS and self.mode.unrolls > 1:
            raise TooLarge
        if lane.poison.term.op == "or":
            lane = Lane(lane.bits, self.comparison.causes.in_order(lane.poison))
        if lane.bits.raw.is_constant:
            # Products of constants would grow without end.
            return Lane(lane.bits.like(lane.bits.signed), lane.poison)
        sweep = self.comparison.sweep
        if sweep is None:
            return lane
        return sweep.noted(lane, element) if self.is_source else sweep.matched(lane, element, self.reveals_nan(op))

    def reveals_nan(self, op: Operation) -> bool:
        return id(op.origin or op) in self.wiring.revealed


class SideRun(FunctionRun):
    def __init__(self, side: Side, outer: SideRun | None = None, loop_indices: Sequence[Int] = ()) -> None:
        super().__init__(outer, loop_indices)
        self.side, self.is_source = side, side.is_source
        self._node: Node | None = None

    def nested(self, indices: Sequence[Int]) -> Execution:
        return SideRun(self.side, self, indices)

    def undefined_if(self, condition: Bool, why: str) -> None:
        if condition.is_possible:
            assert self._node is not None
            # A body runs when its elements are read, which may be long after its op.
            reached = condition if self._outer else self.side.is_alive & condition
            super().undefined_if(reached, f"{why}, in {self._node.name} at {self._node.place}")

    def __getitem__(self, value: Value) -> Tensor:
        if self._outer is None and id(value) not in self._values and not isinstance(value, Either):
            assert value.producer is not None, "only an operand that stands for an attribute is in no block"
            return value.producer.execute(self)[0]
        return super().__getitem__(value)

    def run(self, op: Operation) -> list[Tensor]:
        outer, self._node = self._node, self.side.wiring.nodes[id(op)]
        try:
            pairs = zip(op.results, op.execute(self), strict=True)
        except Unsupported as error:
            raise error.at(self._node.place) from None
        self._values.update({id(value): self._kept(op, value.type, tensor) for value, tensor in pairs})
        self._node = outer
        return [self._values[id(value)] for value in op.results]

    def _kept(self, op: Operation, type_: Type, tensor: Tensor) -> Tensor:
        """With each element worked out once, however many ops read it."""
        if type_.is_scalar:
            return Tensor.scalar(self.side.settled(op, tensor.only, type_.element))
        lanes: dict[object, Lane] = {}

        def at(position: Position) -> Lane:
            offset, coordinates = position.offset, position.coordinates or ()
            key = tuple(each.term for each in coordinates) if offset is None else offset.term
            if key not in lanes:
                lanes[key] = self.side.settled(op, tensor.at(position), type_.element)
            return lanes[key]

        shape = tensor.shape
        if type_.is_ranked_tensor:
            self.undefined_if(~shape.fits(type_), "a result does not fit its type")
            shape = Shape.of(
                [shape.size(axis) if is_dynamic(dim) else dim.value for axis, dim in enumerate(type_.dims)]
            )
        return Tensor(shape, at, is_poison=tensor.is_poison)

    def inline(self, block: Block, arguments: Sequence[Tensor]) -> list[Tensor]:
        self._values.update({id(value): tensor for value, tensor in zip(block.arguments, arguments, strict=True)})
        for op in block.ops:
            self.run(op)
        return [self[value] for value in block.yielded]

    def call(self, name: str, arguments: Sequence[Value], results: Sequence[Type]) -> list[Tensor]:
        if self._outer is not None:
            raise Unsupported(f"a call of @{name}, which has no body, inside a loop")
        side, number = self.side, self.side.call_count

        def result(place: int, type_: Type) -> Tensor:
            *earlier, tensor = (
                side.comparison.unknown(answer_name(name, each, place), type_)
                for each in range(int(number.term.low), int(number.term.high) + 1)
            )
            for each, other in enumerate(earlier, int(number.term.low)):
                tensor = ite(number == each, other, tensor)
            return tensor

        tensors = [result(place, type_) for place, type_ in enumerate(results)]
        read = [self[value] for value in arguments]
        side.calls.append(Call(name, side.is_alive & context(), number, arguments, read, tensors))
        side.is_alive &= ~(context() & unknown_bool("never returns", number, role=Role.ODDITY))
        side.call_count += ite(context(), integer(1), integer(0))
        return tensors

    def folded(self, op: Operation, where: Sequence[Int], fold: Fold) -> Sequence[Lane]:
        side = self.side
        if all(size.is_constant for size in fold.ranges):
            steps = prod(size.concrete() for size in fold.ranges)
            if steps <= side.mode.unrolls:
                return folds.unrolled(fold)
        abstracted = folds.abstracted(fold, side.wiring.identities[id(op)], where, side.reveals_nan(op))
        if not is_under_binder():
            side.folds.append(abstracted)
        return abstracted.lanes

    def may_pick_nan(self, op: Operation) -> bool:
        return self.side.reveals_nan(op)

    def choose(self, op: Operation, offset: Int, position: Position, default: Word, freedom: Freedom) -> Word:
        if not freedom.applies.is_possible:
            return default
        side, mode, where = self.side, self.side.mode, (*self.iteration, offset)
        name = f"choice({op.label}) of {default.width} bits in {len(self.iteration)} loops"
        side.has_chosen = True
        if op.label.startswith(SOURCE):
            is_usual = not mode.opens_choices
        else:
            is_usual = mode.inputs is not None and not mode.fixes_only_shapes and not mode.inputs.gives(name)
            side.comparison.choices[name] = default.width.concrete()
        if is_usual:
            return default
        # Two ops that share the unknown then agree, even where their usual results do not.
        chosen = ite(freedom.allows(default.like(-1)) & ~freedom.keeps_usual, default.like(-1), default)
        for bits in (default.like(0), Word.unknown(name, default.width, *where, domain=Domain.LANE)):
            chosen = ite(freedom.allows(bits), bits, chosen)
        return ite(freedom.applies, chosen, default)

    def approximated(self, name: str, function: Callable[..., float], result: Element, *operands: Number) -> Word:
        mode, form = self.side.mode, FORMATS[result.float_format.concrete()]
        numbers = [_one_nan(*operand) for operand in operands]
        if mode.inputs is None or not all(number.is_constant for number in numbers):
            return opaque_word(f"{name}({', '.join(str(element) for _, element in operands)})", result.width, *numbers)
        self.side.has_approximated = True
        bits = form.from_python(function(*(_as_python(*operand) for operand in operands)))
        error = 4 if form.width > 16 else 1
        if mode.nudge and error < bits % form.sign_bit < form.infinity - error:
            key = f"{mode.nudge} {self.is_source} {name} {bits}".encode()
            is_up = mode.nudge == 1 if mode.nudge <= 2 else zlib.crc32(key) >> 8 & 1
            bits += error if is_up else -error
        return Word.of(result.width, bits)

    def relaxed(self, op: Operation, exact: Word) -> Word:
        """The target's is any function of the exact result. A source op with its flags may copy that."""
        flags = self.side.comparison.pairing.inexact_flags.get((op.origin or op).label)
        if not flags or not flags <= op.inexact_flags or self.side.mode.inputs is not None:
            return exact
        return opaque_word(f"inexact({op.label}) of {exact.width} bits", exact.width, _one_nan(exact, op.type.element))


def _one_nan(bits: Word, element: Element) -> Int:
    if not element.is_basic_float:
        return bits.signed
    return ite(Float(element.float_format, bits).is_nan, integer(-1), bits.signed)


def _as_python(bits: Word, element: Element) -> float:
    if not element.is_basic_float:
        return bits.signed.concrete()
    return FORMATS[element.float_format.concrete()].to_python(bits.unsigned.concrete())

"""Run-time tensors as a user's op sees them, where its meaning is to move elements about."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from attrs import evolve, frozen

from verify.base.callbacks import call_without_side_effects
from verify.base.errors import RuleError
from verify.base.faults import expect
from verify.base.int64 import Int64, Int64Like, int64
from verify.base.small_vector import SmallVector
from verify.ir.elements import Element, Family
from verify.ir.ssa import Operation, Value
from verify.model.complex_constants import known_complex
from verify.semantics.execution import Execution
from verify.semantics.tensors import ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms.floats import Float
from verify.smt.terms.pairs import paired
from verify.smt.terms.paths import current
from verify.smt.terms.symbolic import Symbolic
from verify.smt.terms.symbols import Domain
from verify.smt.terms.values import Bool, BoolLike, Int, all_of, boolean, exists, ite
from verify.smt.terms.words import Word

_running: ContextVar[tuple[Operation, Execution]] = ContextVar("arranging")


def _arranging() -> tuple[Operation, Execution]:
    if (running := _running.get(None)) is None:
        raise RuleError("only the method `arrange` of an op can do this, outside the function that gives an element")
    return running


def undefined_if(condition: BoolLike, why: str) -> None:
    """Says when running the op is undefined."""
    op, run = _arranging()
    run.undefined_if(boolean(condition), f"{op.name} {why}")


@contextmanager
def as_mathematics(running: Any = None) -> Iterator[None]:
    """A meaning is no C++, so its numbers do not overflow."""
    path, token = current(), _running.set(running)
    outer, path.skips_checks = path.skips_checks, True
    try:
        yield
    finally:
        path.skips_checks = outer
        _running.reset(token)


@frozen(eq=False)
class Item(Symbolic):
    """An element of an array."""

    _lane: Lane
    _element: Element

    def select(self, then: Item, otherwise: Item) -> Item:
        """`then`, unless this one has only zero bits."""
        chosen = ite(self._lane.bits.equals(0), otherwise, then)
        return chosen._poison_if(self._lane.poison)

    def _poison_if(self, condition: Bool) -> Item:
        return Item(evolve(self._lane, poison=self._lane.poison | condition), self._element)

    def merge(self, condition: Bool, other: Item) -> Item:
        return Item(ite(condition, self._lane, other._lane), ite(condition, self._element, other._element))


def _nearest(number: Int, element: Element) -> Word:
    if element.is_complex_float:
        part = known_complex(element).part
        return paired(_nearest(number, part), Word.of(part.width, 0))
    element.restrict_to_arithmetic()
    if element.is_float:
        return Float.of_integer(element.float_format, element.width, number).bits
    return Word.of(element.width, number)


def _shape_of(sizes: Iterable[Int64Like]) -> Shape:
    listed = SmallVector[Int64](sizes)
    shape = Shape(listed.length, lambda axis: listed.at(axis).value.max(0))
    undefined_if(exists(Domain.AXIS, listed.length, lambda axis: listed.at(axis) < 0), "gives a negative size")
    return shape


class Array(Symbolic):
    """A shape, and an element at each position."""

    def __init__(self, shape: Iterable[Int64Like], element: Callable[[SmallVector[Int64]], Item | Int64Like]) -> None:
        """`element` is given an index for each axis. A number stands for the nearest value of the result's type."""
        own, wanted = _shape_of(list(shape)), _arranging()[0].results[0].type.element

        def item(indices: Sequence[Int]) -> Item:
            with as_mathematics():
                given = call_without_side_effects(element, SmallVector(map(Int64, indices)))
            return given if isinstance(given, Item) else Item(Lane(_nearest(int64(given).value, wanted)), wanted)

        # This also takes each fork on a type, which reading an element must not.
        self._element = item([ZERO] * len(own.sizes()))._element
        self._tensor = Tensor(own, lambda position: item(position.coordinates_in(own))._lane)

    @staticmethod
    def _of(tensor: Tensor, element: Element) -> Array:
        array = Array.__new__(Array)
        array._tensor, array._element = tensor, element
        return array

    def python_parts(self) -> Iterable[object]:
        return ()

    @property
    def shape(self) -> SmallVector[Int64]:
        shape = self._tensor.shape
        return SmallVector.generated(shape.rank, lambda axis: Int64(shape.size(axis)), is_shape=True)

    def __getitem__(self, indices: Iterable[Int64Like]) -> Item:
        """Outside the array it is poison."""
        place, sizes = [int64(index).value for index in indices], self._tensor.shape.exact_sizes()
        if len(place) != len(sizes):
            raise RuleError(f"an array of rank {len(sizes)} is read with {len(place)} indices")
        inside = all_of(index.indexes(size) for index, size in zip(place, sizes, strict=True))
        return Item(self._tensor.at(Position(coordinates=place)), self._element)._poison_if(~inside)

    def reshaped(self, shape: Iterable[Int64Like]) -> Array:
        """The same elements in row-major order. It is undefined unless they are as many."""
        own = _shape_of(shape)
        undefined_if(own.count != self._tensor.shape.count, "changes the number of elements")
        return Array._of(self._tensor.reshaped(own), self._element)

    def numbers(self, count: Int64Like) -> SmallVector[Int64]:
        """Its integers in row-major order. It is undefined unless there are `count`, and none is poison."""
        expect(self._element.is_integer_or_index, "`numbers` needs an array of integers")
        wanted, is_unsigned = int(count), self._element.has_family(Family.UNSIGNED)
        lanes = [self._tensor.at(Position(offset=ZERO + offset)) for offset in range(wanted)]
        undefined_if(self._tensor.shape.count != wanted, f"needs {wanted} numbers")
        undefined_if(~all_of(~lane.poison for lane in lanes), "is given an index or size that is poison")
        return SmallVector(Int64(ite(is_unsigned, lane.bits.unsigned, lane.bits.signed)) for lane in lanes)


def arranged(op: Operation, run: Execution, arrange: Callable[[Callable[[Value], Array]], Any]) -> list[Tensor]:
    """The results of `op`. `arrange` is given a way to read an operand, and returns an array for each."""
    operands = {id(value): Array._of(run[value], value.type.element) for _, value in op.operand_uses()}
    with as_mathematics((op, run)):
        given = arrange(lambda value: operands[id(value)])
    arrays = given if isinstance(given, list | tuple) else [given]
    if len(arrays) != len(op.results) or not all(isinstance(each, Array) for each in arrays):
        raise RuleError(f"`arrange` of {op.name} must give an array for each result")
    for array, result in zip(arrays, op.results, strict=True):
        expect(array._element.equals(result.type.element), f"the meaning of {op.name} must give its result's type")
        run.undefined_if(~array._tensor.shape.fits(result.type), f"a result of {op.name} does not fit its type")
    return [Tensor(array._tensor.shape, array._tensor.at) for array in arrays]

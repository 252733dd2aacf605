"""Ops that give the same lanes in another shape, or the same bits in other lanes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate, product
from math import gcd
from operator import mul

from attrs import evolve

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.releases import release_in, since
from verify.base.restrictions import Restriction
from verify.base.small_vector import count, pick
from verify.dialects.vector.axes import UNIT, Axis, axes_of, lengths_of, same_sizes
from verify.dialects.vector.base import Point, VectorOp, lane_at, vector_of
from verify.ir.types import Type
from verify.semantics.execution import Execution
from verify.semantics.tensors import ONE, ZERO, Lane, Position, Shape, Tensor, product_of, vscale
from verify.smt.terms.values import Bool, Int, all_of, any_of, integer, is_concrete, is_provable, ite
from verify.smt.terms.words import Word

_USUAL_WIDTHS = (8, 16, 32, 64, 1, 4)
_WIDTHS = Restriction(
    "bitcasts that regroup bits",
    "between widths of 1, 4, 8, 16, 32 and 64",
    "a vector.bitcast between other unknown widths has no model",
)
_NUMBERS = Restriction("bitcasts", "of integers and floats", "the bits of an opaque type have no model")


def _long_axes(lengths: Sequence[Int]) -> list[int]:
    return [axis for axis, length in enumerate(lengths) if (length != 1).is_possible]


def _merges(few: Sequence[Axis], many: Sequence[Axis]) -> Bool:
    """Whether each of `few` is as long as some neighbours among `many` together."""
    ends, others = (list(accumulate((axis.size for axis in axes), mul, initial=ONE)) for axes in (few, many))
    return all_of(any_of(end == other for other in others) for end in ends)


def _past_unit_axes(old: Sequence[Int], new: Sequence[Int]) -> Callable[[Point], Point] | None:
    """Where a lane comes from, if the shapes are shown to differ only in axes of length 1. That takes no division."""

    def numbered(lengths: Sequence[Int]) -> list[Int]:
        """The place of each axis among the longer ones, or -1."""
        return [ite(own == 1, -ONE, count(each != 1 for each in lengths[:n])) for n, own in enumerate(lengths)]

    before, after = numbered(old), numbered(new)
    pairs = product(zip(before, old, strict=True), zip(after, new, strict=True))
    are_alike = all_of((i == j).implies(a == b) for (i, a), (j, b) in pairs)
    if not is_provable(are_alike & (count(each != 1 for each in old) == count(each != 1 for each in new))):
        return None
    return lambda point: [
        sum((ite((i >= 0) & (i == j), own, ZERO) for j, own in zip(after, point, strict=True)), ZERO) for i in before
    ]


class ShapeCastOp(VectorOp):
    """The same lanes in row-major order."""

    name = "vector.shape_cast"
    same_element = ("result", "source")

    def verify(self) -> None:
        source, result = axes_of(self.source.type), axes_of(self.type)
        old, new = (product_of([axis.size for axis in axes]) for axes in (source, result))
        self.expect(old == new, "needs as many elements in its result", lambda: self.type)
        low, high = sorted((source, result), key=len)
        self.expect(
            release_in(since(21)) | _merges(low, high) | (len(low) == len(high)), "needs to merge or split axes"
        )
        old, new = (count(axis.is_scalable for axis in axes) for axes in (source, result))
        self.expect((old == new) | release_in(19), "needs as many scalable axes in its result", lambda: self.type)

    def execute(self, run: Execution) -> list[Tensor]:
        source, old, new = run[self.source], lengths_of(self.source.type), lengths_of(self.type)
        powers = [count(axis.is_scalable for axis in axes_of(type_)) for type_ in (self.source.type, self.type)]
        if (differs := powers[0] != powers[1]).is_possible:
            run.undefined_if(differs & (vscale() != 1), f"the vectors of {self.name} differ in length")
        if ir_context().has_open_types and not is_concrete() and (moved := _past_unit_axes(old, new)):
            return [vector_of(self.type, lambda point: lane_at(source, moved(point)))]
        # An axis that the cast leaves alone keeps its coordinate, which spares the solver a division.
        split, joined, kept = _long_axes(old), _long_axes(new), dict[int, int]()
        for end in (0, -1):
            while split and joined and old[split[end]].term is new[joined[end]].term:
                kept[split.pop(end)] = joined.pop(end)
        before, after = Shape.of([old[axis] for axis in split]), Shape.of([new[axis] for axis in joined])

        def lane(point: Point) -> Lane:
            offset = Position(coordinates=[point[axis] for axis in joined]).offset_in(after)
            own = dict(zip(split, Position(offset=offset).coordinates_in(before), strict=True))
            own |= {axis: point[other] for axis, other in kept.items()}
            return lane_at(source, [own.get(axis, ZERO) for axis in range(len(old))])

        return [vector_of(self.type, lane)]


def _known_width(type_: Type) -> int:
    """Forks, unless the type is known."""
    width = type_.element.width.simplified()
    if width.is_constant:
        return width.concrete()
    _WIDTHS.impose(any_of(width == usual for usual in _USUAL_WIDTHS))
    return next((usual for usual in _USUAL_WIDTHS[:-1] if width == usual), _USUAL_WIDTHS[-1])


class BitCastOp(VectorOp):
    """The bits of each row, with those of its first lane lowest. A lane is poison if any of its bits is."""

    name = "vector.bitcast"

    @property
    def reveals_nan_bits(self) -> bool:
        source: Type = self.source.type
        return source.element.is_float.is_possible

    def check_meaning(self) -> None:
        for element in (self.source.type.element, self.type.element):
            if not element.is_number & (element.width > 0):
                raise Unsupported(f"{self.name} on elements of {element}")

    def verify(self) -> None:
        types = self.source.type, self.type
        _NUMBERS.impose(types[0].element.is_number & types[1].element.is_number)
        self.expect_bits(*types)
        (*rows, old), (*others, new) = (axes_of(type_) or [UNIT] for type_ in types)
        self.expect(same_sizes(rows, others), "needs the same leading sizes", lambda: self.type)
        same_bits = old.size * types[0].element.width == new.size * types[1].element.width
        self.expect(same_bits, "needs as many bits along the last axis", lambda: self.type)

    def execute(self, run: Execution) -> list[Tensor]:
        source, width = run[self.source], self.type.element.width
        (*rows, old), (*others, new) = (axes_of(type_) or [UNIT] for type_ in (self.source.type, self.type))
        self.match_lengths(run, [*rows, evolve(old, size=ONE)], [*others, evolve(new, size=ONE)])
        if self.source.type.element.width == width:
            self.match_lengths(run, [old], [new])
            return [vector_of(self.type, lambda point: lane_at(source, point))]
        old_width, new_width = _known_width(self.source.type), _known_width(self.type)
        # After this many lanes, those of the source and those of the result start together again.
        old_period, new_period = (each // gcd(old_width, new_width) for each in (new_width, old_width))

        def lane(point: Point) -> Lane:
            first, phase = point[-1] // new_period * old_period, point[-1] % new_period

            def in_phase(number: int) -> Lane:
                start, shift = divmod(number * new_width, old_width)
                spanned = range(start, ((number + 1) * new_width - 1) // old_width + 1)
                lanes = [lane_at(source, [*point[:-1], first + place]) for place in spanned]
                bits = sum((each.bits.unsigned * (1 << old_width * n) for n, each in enumerate(lanes)), ZERO)
                return Lane(Word(integer(new_width), bits // (1 << shift)), any_of(each.poison for each in lanes))

            if phase.is_constant:
                return in_phase(phase.concrete())
            picked: Lane = pick([in_phase(number) for number in range(new_period)], phase, None)
            return picked

        return [vector_of(self.type, lane)]

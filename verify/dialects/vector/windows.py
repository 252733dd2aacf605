"""A block of neighbouring elements of a tensor or a memref, as a load or a transfer reaches it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import product

from attrs import field, frozen

from verify.dialects.vector.base import Point, is_set, lane_at
from verify.dialects.vector.masks import Box
from verify.ir.ssa import Value
from verify.semantics.accesses import Reach
from verify.semantics.execution import Execution
from verify.semantics.strides import contains
from verify.semantics.tensors import ONE, ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import FALSE, Bool, Int, all_of, any_of, is_concrete, is_provable, unknown_int
from verify.smt.terms.words import Word
from verify.symbolic.source import Input


class _Uniform(Tensor):
    """A mask that sets all its lanes, or none."""


def is_uniform(mask: Tensor) -> bool:
    return isinstance(mask, _Uniform)


def some_lane(shape: Shape, test: Callable[[Point], Bool]) -> Bool:
    return shape.any_position(lambda position: test(position.coordinates_in(shape)))


def deciding_mask(run: Execution, value: Value) -> Tensor:
    """One that says which lanes are accessed. Like the condition of a branch, it must not be poison."""
    mask = run[value]
    run.undefined_if(mask.shape.any_position(lambda position: mask.at(position).poison), "a mask is poison")
    held = value.resolved()
    is_examined = isinstance(held, Input) and (held.asked_constant is not None or isinstance(held.producer, Box))
    return (_as_uniform(mask) if is_examined and not is_concrete() else None) or mask


def _as_uniform(mask: Tensor) -> Tensor | None:
    """A rule has often just tested that all lanes are set, or none. That spares each proof a walk over them."""
    sizes = mask.shape.exact_sizes()
    point = [unknown_int(Key("any lane", argument=str(n)), role=Role.INTERNAL, low=0) for n in range(len(sizes) + 1)]
    anywhere = (
        (point[0] < mask.shape.count, Position(offset=point[0])),
        (contains(sizes, point[1:]), Position(coordinates=point[1:])),
    )
    for bit, (inside, position) in product((0, 1), anywhere):
        if is_provable(inside.implies(is_set(mask.at(position)) == bool(bit))):
            return _Uniform(mask.shape, lambda _: Lane(Word.of(1, bit)))
    return None


@frozen(eq=False, slots=False)
class Window:
    """A lane has a coordinate for each axis in `lengths`, in the order of the base. So has each of the masks."""

    sizes: Sequence[Int]
    """Of the base."""
    start: Sequence[Int]
    lengths: Mapping[int, Int]
    """For each axis of the base that it extends along."""
    may_run_over: Mapping[int, Bool] = field(factory=dict)
    """Whether a lane past the end of an axis is left out. Otherwise it is undefined."""

    @cached_property
    def axes(self) -> list[int]:
        return sorted(self.lengths)

    def _place(self, lane: Point) -> list[Int]:
        steps = dict(zip(self.axes, lane, strict=True))
        return [start + steps.get(axis, ZERO) for axis, start in enumerate(self.start)]

    def _is_left_out(self, place: Point) -> Bool:
        return any_of(may & (place[axis] >= self.sizes[axis]) for axis, may in self.may_run_over.items())

    def _box_is_outside(self, extents: Mapping[int, Int]) -> Bool:
        """Whether some lane below `extents` is out of bounds, and not left out."""
        is_empty, outside = self._is_left_out(self.start), FALSE
        for axis, (start, size) in enumerate(zip(self.start, self.sizes, strict=True)):
            extent = extents.get(axis, ONE)
            is_empty |= extent <= 0
            outside |= (start < 0) | (~self.may_run_over.get(axis, FALSE) & (start + extent > size))
        return ~is_empty & outside

    def reach(self, run: Execution, name: str, mask_values: Sequence[Value]) -> Reach:
        """It states when the access is undefined. That takes no walk over the lanes if each mask is a box."""
        shape, extents = Shape.of([self.lengths[axis] for axis in self.axes]), dict(self.lengths)
        masks, are_boxes = [deciding_mask(run, value) for value in mask_values], True
        for value in mask_values:
            box = value.resolved().producer
            if isinstance(box, Box) and self.axes and all(run.can_read(bound) for _, bound in box.uses()):
                bounds = zip(self.axes, box.bounds(run), strict=True)
                extents = {axis: extents[axis].min(bound) for axis, bound in bounds}
            else:
                are_boxes = False

        def is_enabled(lane: Point) -> Bool:
            return all_of(is_set(lane_at(mask, lane)) for mask in masks)

        def place(lane: Point) -> tuple[Bool, Point]:
            own = self._place(lane)
            return is_enabled(lane) & ~self._is_left_out(own), own

        def is_outside(lane: Point) -> Bool:
            is_active, own = place(lane)
            return is_active & ~all_of(map(Int.indexes, own, self.sizes))

        def inverse(own: Point) -> tuple[Bool, Point]:
            steps = [index - start for index, start in zip(own, self.start, strict=True)]
            inside = all_of(
                step.indexes(self.lengths[axis]) if axis in self.lengths else step == 0
                for axis, step in enumerate(steps)
            )
            lane = [steps[axis] for axis in self.axes]
            if not inside.is_possible:
                return FALSE, lane
            return inside & is_enabled(lane) & ~self._is_left_out(own), lane

        outside = self._box_is_outside(extents)
        if outside.is_possible and not are_boxes:
            # The corners are where a mask that sets them shows it, and a proof would not think of them.
            corners = ([ZERO] * len(self.axes), [self.lengths[axis] - 1 for axis in self.axes])
            outside &= any_of(map(is_outside, corners)) | some_lane(shape, is_outside)
        run.undefined_if(outside, f"{name} is out of bounds")
        return Reach(shape, place, inverse)

"""The part of a large tensor that is shown around an element that differs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product

from attrs import frozen

from verify.semantics.comparison import Comparison
from verify.semantics.refinement import Compared
from verify.semantics.tensors import Position
from verify.smt.terms.paths import TooLarge
from verify.smt.terms.values import integer

_EXTENTS = {1: ((3,), (7,)), 2: ((1, 3), (3, 3), (3, 5))}
"""Of ever larger windows, by how many axes they span."""
_MAX_STEPS = 400
"""Past these, a window grows no further. Each element may be the end of a long reduction."""


@frozen
class Window:
    """A box of coordinates."""

    ranges: tuple[range, ...]

    @classmethod
    def around(cls, centre: Sequence[int], sizes: Sequence[int], extents: dict[int, int]) -> Window:
        """It is moved inwards at an edge. An axis that is not in `extents` has one coordinate."""
        lengths = [min(extents.get(axis, 1), size) for axis, size in enumerate(sizes)]
        starts = (max(min(at - n // 2, size - n), 0) for at, n, size in zip(centre, lengths, sizes, strict=True))
        return cls(tuple(range(start, start + n) for start, n in zip(starts, lengths, strict=True)))

    @property
    def shape(self) -> list[int]:
        """Without the axes that have one coordinate."""
        return [len(each) for each in self.ranges if len(each) > 1]

    def positions(self) -> Iterator[Position]:
        return (Position(coordinates=list(map(integer, at))) for at in product(*self.ranges))

    def __str__(self) -> str:
        return f"[{', '.join(f'{each[0]}..{each[-1]}' if len(each) > 1 else str(each[0]) for each in self.ranges)}]"


def window_around(element: Compared, comparison: Comparison) -> Window:
    """In a concrete run. It spans the last two axes that are longer than 1, and both sides can be run on it."""
    tensors = element.output.before, element.output.after
    sizes = [size.concrete() for size in tensors[0].shape.exact_sizes()]
    centre = [index.concrete() for index in element.position.coordinates_in(tensors[0].shape)][: len(sizes)]
    axes = [axis for axis, size in enumerate(sizes) if size > 1][-2:]
    window, limit = Window.around(centre, sizes, {}), comparison.source.steps + comparison.target.steps + _MAX_STEPS
    with suppress(TooLarge):
        for extents in _EXTENTS.get(len(axes), ()):
            larger = Window.around(centre, sizes, dict(zip(axes, extents, strict=True)))
            for position, tensor in product(larger.positions(), tensors):
                tensor.at(position)
            window = larger
            if comparison.source.steps + comparison.target.steps > limit:
                break
    return window

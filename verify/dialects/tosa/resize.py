"""`tosa.resize`."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from verify.base.int64 import is_dynamic, is_static
from verify.base.releases import MAIN, release_in, since
from verify.base.restrictions import Restriction
from verify.definition.draft import Draft
from verify.dialects.tosa.elementwise import number
from verify.dialects.tosa.lists import NumberList, WithLists
from verify.dialects.tosa.parameters import Keyword
from verify.dialects.tosa.sizes import dim, element_at, result_of, sizes_of
from verify.semantics.execution import Execution, Takes
from verify.semantics.tensors import ONE, ZERO, Lane, Tensor
from verify.smt.terms.values import Bool, Int, any_of, integer, ite
from verify.smt.terms.words import Word

_LENGTHS = {"scale": 4, "offset": 2, "border": 2}
_EXACT = Restriction("interpolation", "of integers", "a tosa.resize that interpolates floats is approximate")


@frozen(eq=False)
class _Sampling:
    """Along one axis, element `i` of the result lies at `(i * step + offset) / unit` in the input."""

    size: Int
    unit: Int
    step: Int
    offset: Int
    border: Int

    @property
    def span(self) -> Int:
        return (self.size - 1) * self.unit - self.offset + self.border

    @property
    def count(self) -> Int:
        return self.span // self.step.max(1) + 1

    def _clamped(self, place: Int) -> Int:
        return ite(self.size == 1, ZERO, place.min(self.size - 1).max(0))

    def nearest(self, index: Int) -> Int:
        """A tie goes up."""
        return self._clamped((2 * (index * self.step + self.offset) + self.unit) // (2 * self.unit.max(1)))

    def neighbours(self, index: Int) -> list[tuple[Int, Int]]:
        """Each with its weight. The weights add up to `unit`."""
        place, unit = index * self.step + self.offset, self.unit.max(1)
        if not (self.size != 1).is_possible:
            return [(ZERO, unit)]
        return [(self._clamped(place // unit), unit - place % unit), (self._clamped(place // unit + 1), place % unit)]


class ResizeOp(WithLists):
    """Samples an image on another grid. An interpolated integer is not divided by the weights."""

    name, releases, has_low_ranks, takes = "tosa.resize", since(21), False, Takes.NUMBERS
    scale, offset, border = NumberList("scale"), NumberList("offset"), NumberList("border")
    mode = Keyword("mode", "NEAREST_NEIGHBOR", "BILINEAR")

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.lengths |= {name: integer(length) for name, length in _LENGTHS.items()}

    def _samplings(self, sizes: Sequence[Int]) -> list[_Sampling]:
        scale, offset, border = ([each.value for each in self.fields[name]] for name in _LENGTHS)
        return list(map(_Sampling, sizes, scale[::2], scale[1::2], offset, border))

    @property
    def _has_legal_scale(self) -> Bool:
        holds: Bool = self.scale.all(lambda part: part > 0)
        return holds

    def verify(self) -> None:
        for name, length in _LENGTHS.items():
            self.expect(self.fields[name].length == length, f"needs {length} entries in its {name}")
        self.expect(self._has_legal_scale | release_in(MAIN), "needs a positive scale", lambda: self.scale)
        sizes = [dim(self.input.type, axis) for axis in (1, 2)]
        for axis, own in enumerate(self._samplings([size.value for size in sizes]), 1):
            result = dim(self.type, axis)
            fits = (own.span % own.step.max(1) == 0) & (is_dynamic(result) | (result.value == own.count))
            is_open = is_dynamic(sizes[axis - 1]) | (own.size == 1) | ~self.type.has_rank | release_in(MAIN)
            self.expect(is_open | fits, "needs a result of the scaled size", lambda: self.type)

    def check_meaning(self) -> None:
        _EXACT.impose(~self.type.element.is_float | (self.mode != "BILINEAR"))

    def execute(self, run: Execution) -> list[Tensor]:
        self.restrict_to_arithmetic()
        self.check_meaning()
        source, before, after = run[self.input], self.input.type.element, self.type.element
        if before.is_float if self.mode == "BILINEAR" else ~before.equals(after):
            return self.without_meaning(run)
        batches, *sizes, channels = sizes_of(self, run, source, 4)
        rows, columns = samplings = self._samplings(sizes)
        run.undefined_if(~self._has_legal_scale, f"{self.name} needs a positive scale")
        run.undefined_if(any_of(size < ONE for size in sizes), f"{self.name} has nothing to sample")

        def at(point: Sequence[Int]) -> Lane:
            batch, y, x, channel = point
            if self.mode != "BILINEAR":
                return element_at(source, batch, rows.nearest(y), columns.nearest(x), channel)
            corners = [
                (element_at(source, batch, row, column, channel), down * across)
                for row, down in rows.neighbours(y)
                for column, across in columns.neighbours(x)
            ]
            total = sum((number(lane.bits, before) * weight for lane, weight in corners), ZERO)
            return Lane(Word(after.width, total), any_of(lane.poison for lane, _ in corners))

        # A static size of 1 stretches to whatever the result's type has.
        stated = [(dim(self.input.type, axis) == 1, dim(self.type, axis)) for axis in (1, 2)]
        counts = [
            ite(stretches & is_static(size), size.value, own.count)
            for (stretches, size), own in zip(stated, samplings, strict=True)
        ]
        return result_of(self, run, [batches, *counts, channels], at)

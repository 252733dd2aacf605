"""The ops that find an element by the value of another: `tosa.gather`, `tosa.scatter` and `tosa.table`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from verify.base.faults import require
from verify.base.int64 import is_dynamic
from verify.base.releases import MAIN, release_in, since
from verify.definition.traits import expect_one_element_type, expect_one_rank
from verify.dialects.tosa.accumulation import reduced
from verify.dialects.tosa.base import TosaOp, is_signless
from verify.dialects.tosa.sizes import dim, element_at, may_be_equal, result_of, sizes_of
from verify.ir.ssa import Value
from verify.semantics.execution import Execution, Takes
from verify.semantics.reductions import Reduction
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.symbols import Domain
from verify.smt.terms.values import Bool, Int, all_of, any_of, exists, integer, ite, only_if
from verify.smt.terms.words import Word

_MAX_LISTED = 64


def _at_some(count: Int, test: Callable[[Int], Bool]) -> Bool:
    """A few indices are listed, since the solver seldom finds an input that meets a condition on all of them."""
    if count.is_constant and count <= _MAX_LISTED:
        return any_of(test(integer(offset)) for offset in range(count.concrete()))
    return exists(Domain.LANE, count, test)


class _Indexed(TosaOp):
    """`indices` has a row for each batch, whose entries each pick a row of channels."""

    takes, has_low_ranks = Takes.ELEMENTS, False
    axes: ClassVar[Mapping[str, str]]
    """A letter for each axis of each operand, and of the result. The same letter means the same size."""

    def _value(self, name: str) -> Value:
        value: Value = self.result if name == "result" else self.fields[name]
        return value

    def verify(self) -> None:
        types = {name: self._value(name).type for name in self.axes}
        is_usual = any_of(is_signless(types["indices"].element, width) for width in (32, 64))
        self.expect(~release_in(MAIN) | is_usual, "needs indices of i32 or i64")
        with only_if(release_in(since(21))):
            expect_one_element_type(self, [type_ for name, type_ in types.items() if name != "indices"])
            for letter in "nkwc":
                dims = (dim(types[name], axes.index(letter)) for name, axes in self.axes.items() if letter in axes)
                self.expect(may_be_equal(*dims), f"needs one size for {letter.upper()}")

    def sizes(self, run: Execution) -> dict[str, Int]:
        """By their letters. It states all that the operands must meet."""
        found: dict[str, Int] = {}
        for name, axes in self.axes.items():
            element = self._value(name).type.element
            is_usable = element.is_integer_or_index if name == "indices" else element.equals(self.type.element)
            run.undefined_if(~is_usable, f"{self.name} has no meaning for its element types")
            sizes = () if name == "result" else sizes_of(self, run, run[self._value(name)], len(axes))
            for letter, size in zip(axes, sizes, strict=False):
                run.undefined_if(found.setdefault(letter, size) != size, f"the operands of {self.name} differ in size")
                found[letter] = size if size.is_constant else found[letter]
        outside = self.at_some_index(run, found, lambda _, index: index.poison | ~index.bits.signed.indexes(found["k"]))
        run.undefined_if(outside, f"{self.name} is out of bounds")
        return found

    def at_some_index(
        self, run: Execution, sizes: Mapping[str, Int], test: Callable[[Sequence[Int], Lane], Bool]
    ) -> Bool:
        indices, shape = run[self.indices], Shape.of([sizes["n"], sizes["w"]])
        return _at_some(
            shape.count, lambda at: test(Position(offset=at).coordinates_in(shape), indices.at(Position(offset=at)))
        )


class GatherOp(_Indexed):
    """The rows of `values` that `indices` picks."""

    name = "tosa.gather"
    axes: ClassVar[Mapping[str, str]] = {"values": "nkc", "indices": "nw", "result": "nwc"}

    def execute(self, run: Execution) -> list[Tensor]:
        values, indices, sizes = run[self.values], run[self.indices], self.sizes(run)

        def at(point: Sequence[Int]) -> Lane:
            n, w, c = point
            return element_at(values, n, element_at(indices, n, w).bits.signed, c)

        return result_of(self, run, [sizes[letter] for letter in "nwc"], at)


class ScatterOp(_Indexed):
    """`values_in`, with the rows of `input` in the place of those that `indices` picks."""

    name = "tosa.scatter"
    axes: ClassVar[Mapping[str, str]] = {"values_in": "nkc", "indices": "nw", "input": "nwc", "result": "nkc"}

    def verify(self) -> None:
        super().verify()
        rows = [dim(value.type, 1) for value in (self.values_in, self.result)]
        picks = [dim(value.type, 1) for value in (self.indices, self.input)]
        enough = all_of(is_dynamic(k) | is_dynamic(w) | (k >= w) for k in rows for w in picks)
        self.expect(~release_in(since(21)) | enough, "needs no more indices than rows")

    def execute(self, run: Execution) -> list[Tensor]:
        old, indices, new, sizes = run[self.values_in], run[self.indices], run[self.input], self.sizes(run)

        def repeats(point: Sequence[Int], index: Lane) -> Bool:
            n, w = point
            return _at_some(w, lambda earlier: element_at(indices, n, earlier).bits.equals(index.bits))

        run.undefined_if(self.at_some_index(run, sizes, repeats), f"the indices of {self.name} repeat")

        def at(point: Sequence[Int]) -> Lane:
            n, k, c = point

            def step(w: Sequence[Int], state: Sequence[Lane]) -> list[Lane]:
                return [ite(element_at(indices, n, *w).bits.signed == k, element_at(new, n, *w, c), state[0])]

            reduction = Reduction([sizes["w"]], [self.type.element], [element_at(old, *point)], step)
            return reduced(self, run, point, reduction)[0]

        return result_of(self, run, [sizes[letter] for letter in "nkc"], at)


class TableOp(TosaOp):
    """An `i8` picks an entry. The high 9 bits of an `i16` pick two, and the low 7 interpolate between them."""

    name = "tosa.table"
    renamed: ClassVar[Mapping[str, str]] = {"input": "input1"}

    def verify(self) -> None:
        source, result = self.input1.type, self.type
        require(~release_in((20, 21)) | (source.has_rank & result.has_rank), "getShape needs a rank", latent=True)
        with only_if(~release_in(19)):
            expect_one_rank(self, [source, result])
            same = result.every_axis(lambda i: is_dynamic(result.dims.at(i)) | (result.dims.at(i) == source.dims.at(i)))
            self.expect((source.has_rank & result.has_rank).implies(same), "needs a result of its input's shape")

    def execute(self, run: Execution) -> list[Tensor]:
        source, table = run[self.input1], run[self.table]
        [entries], elements = sizes_of(self, run, table, 1), [v.type.element for v in (*self.operands, self.result)]
        is_narrow, is_wide = (all_of(map(is_signless, elements, widths)) for widths in ((8, 8, 8), (16, 16, 32)))
        run.undefined_if(~is_narrow & ~is_wide, f"{self.name} has no meaning for its element types")
        run.undefined_if(~source.shape.fits(self.type), f"a {self.name} does not fit")
        interpolates = bool(is_wide)

        def first_entry(lane: Lane) -> Int:
            return (lane.bits.signed + 32768) // 128 if interpolates else lane.bits.signed + 128

        def is_outside(position: Position) -> Bool:
            lane = source.at(position)
            return lane.poison | (first_entry(lane) + int(interpolates) >= entries)

        run.undefined_if(source.shape.any_position(is_outside), f"{self.name} is out of bounds")

        def at(position: Position) -> Lane:
            lane = source.at(position)
            low = element_at(table, first_entry(lane))
            if not interpolates:
                return Lane(Word(self.type.element.width, low.bits.raw), low.poison)
            high = element_at(table, first_entry(lane) + 1)
            rise = (high.bits.signed - low.bits.signed) * (lane.bits.signed % 128)
            return Lane(Word.of(32, low.bits.signed * 128 + rise), low.poison | high.poison)

        return [Tensor(source.shape, at)]

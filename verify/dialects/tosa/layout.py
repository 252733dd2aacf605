"""`tosa.reshape` and `tosa.transpose`."""

from __future__ import annotations

from collections.abc import Callable
from itertools import zip_longest
from math import prod

from verify.base.faults import require
from verify.base.int64 import Int64, is_dynamic
from verify.base.releases import release_in, since
from verify.base.small_vector import count, is_permutation, pick, seq
from verify.definition.draft import Draft
from verify.dialects.tosa.base import bounded, has_no_zero, unchecked_element
from verify.dialects.tosa.lists import NumberList, WithLists
from verify.ir.attributes import static_count
from verify.semantics.execution import Execution
from verify.semantics.tensors import ONE, ZERO, Lane, Position, Shape, Tensor
from verify.smt.terms.values import Bool, Int, all_of, any_of, given, ite, only_if
from verify.symbolic.source import Fresh


def _is_inferred(size: Int64) -> Bool:
    return (size == -1) | is_dynamic(size)


def _common_factors_cancel(a: Shape, b: Shape) -> Bool:
    """True of any two shapes: with as many elements and no common 0, they do not differ in just one size.

    The solver does not find this among the products by itself.
    """
    differences = count(x != y for x, y in zip_longest(a.sizes(), b.sizes(), fillvalue=ONE))
    common_zero = any_of((x == 0) & (y == 0) for x, y in zip(a.sizes(), b.sizes(), strict=False))
    return (a.count != b.count) | common_zero | (differences != 1)


class ReshapeOp(WithLists):
    """The same elements in row-major order, in a new shape."""

    name = "tosa.reshape"
    same_element = ("result", "input1")
    new_shape = NumberList("new_shape", "shape")

    def state_preferences(self, fresh: Fresh) -> None:
        fresh.prefer("new_shape", self.new_shape.all(lambda size: size > 0))

    @property
    def _has_legal_sizes(self) -> Bool:
        holds: Bool = self.new_shape.all(lambda size: (size >= 0) | _is_inferred(size))
        return holds

    def _count(self, test: Callable[[Int64], Bool]) -> Int:
        return count(present & test(size) for present, size in self.new_shape.entries())

    def _product(self, test: Callable[[Int64], Bool]) -> Int:
        return prod(
            (ite(present & test(size), size.value, ONE) for present, size in self.new_shape.entries()), start=ONE
        )

    def verify(self) -> None:
        source, result, sizes = self.input1.type, self.type, self.new_shape
        self.expect(has_no_zero(source) & has_no_zero(result), "needs sizes that are not 0")
        divides_by_zero = source.has_static_shape & sizes.contains(0) & sizes.any(_is_inferred)
        require(~divides_by_zero, "inferring a size needs the others not to be 0", lambda: sizes)
        self.expect(self._count(lambda size: size == -1) <= 1, "needs at most one size of -1", lambda: sizes)
        with only_if(result.has_rank):
            self._verify_sizes()

    def _verify_sizes(self) -> None:
        source, result, sizes = self.input1.type, self.type, self.new_shape
        self.expect(sizes.length == result.dims.length, "needs a size for each axis of its result", lambda: sizes)
        self.expect(release_in(19) | self._has_legal_sizes, "needs legal sizes", lambda: sizes)
        agree = sizes.all(
            lambda size, dim: (
                (size == dim) | (size == -1) | is_dynamic(dim) | (is_dynamic(size) & release_in(since(21)))
            ),
            result.dims,
        )
        self.expect(agree, "needs a result of its new shape", lambda: f"{result} for {sizes}")
        total, listed = static_count(source), self._product(lambda size: size > 0)
        as_typed = ~result.has_static_shape | (total == static_count(result))
        as_listed = release_in(19) | ite(sizes.all(lambda size: size > 0), listed == total, listed <= total)
        keeps_count = source.has_static_shape.implies(as_typed & as_listed)
        self.expect(keeps_count, "needs to keep the number of elements", lambda: f"{source} into {sizes}")

    def execute(self, run: Execution) -> list[Tensor]:
        source = run[self.input1]
        before = bounded(source.shape)
        total, known = before.count, self._product(lambda size: size >= 0)
        inferred = self._count(lambda size: size < 0)
        sizes = [ite(size >= 0, size.value, total // known.max(1)) for size in self.new_shape.slots()]
        shape = Shape.of([size.max(0) for size in sizes], self.new_shape.length)
        given(_common_factors_cancel(before, shape))
        determined = self._has_legal_sizes & ((inferred == 0) | ((inferred == 1) & (known != 0)))
        run.undefined_if(~(determined & (shape.count == total) & shape.fits(self.type)), f"a {self.name} does not fit")
        return [Tensor(shape, lambda position: source.at(Position(offset=position.offset_in(shape))))]


class TransposeOp(WithLists):
    """Axis `i` of the result is axis `perms[i]` of the input."""

    name = "tosa.transpose"
    perms = NumberList("perms", bits=32)

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        unchecked_element(draft, "input1")

    def state_preferences(self, fresh: Fresh) -> None:
        fresh.prefer("perms", is_permutation(self.perms))
        # Release 19 may turn it into a reshape, and gets that wrong for a dynamic input.
        fresh.prefer("sizes", self.input1.type.has_static_shape)

    def verify(self) -> None:
        source, result, perms = self.input1.type, self.type, self.perms
        for type_ in (source, result):
            self.expect(~type_.has_rank | (type_.dims.length == perms.length), "needs a position for each axis")
        is_ranked = source.has_rank | result.has_rank
        self.expect(~perms.empty | release_in(19) | (release_in(since(21)) & ~is_ranked), "needs an axis")
        distinct = seq(perms.size).all(lambda index, axis: perms.find(axis) == index, perms)
        self.expect(is_permutation(perms) | (release_in(19) & distinct), "needs a permutation", lambda: perms)
        pairs = (
            (present, source.dims.at(axis.value), result.dims.at(i))
            for i, (present, axis) in enumerate(perms.entries())
        )
        agree = all_of(present.implies(is_dynamic(a) | is_dynamic(b) | (a == b)) for present, a, b in pairs)
        # Permuting the sizes keeps their product, which the solver does not find by itself.
        static = all_of(type_.has_static_shape & (type_.dims.length == perms.length) for type_ in (source, result))
        given((static & is_permutation(perms) & agree).implies(static_count(source) == static_count(result)))
        holds = release_in(19) | ~source.has_rank | ~result.has_rank | agree
        self.expect(holds, "needs a result with the permuted sizes", lambda: f"{source} to {result}")

    def execute(self, run: Execution) -> list[Tensor]:
        source, perms = run[self.input1], self.perms
        shape = Shape.of([source.shape.size(axis.value) for axis in perms.slots()], perms.length)
        same_element = self.input1.type.element.equals(self.type.element)
        fits = is_permutation(perms) & (source.shape.rank == perms.length) & shape.fits(self.type) & same_element
        run.undefined_if(~fits, f"a {self.name} does not fit")
        inverse = seq(perms.size).map(perms.find).slots()

        def at(position: Position) -> Lane:
            coordinates = position.coordinates_in(shape)
            return source.at(Position(coordinates=[pick(coordinates, axis.value, ZERO) for axis in inverse]))

        return [Tensor(shape, at)]

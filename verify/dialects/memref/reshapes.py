"""Views of the same elements in the same order, under other sizes."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from verify.base.context import ir_context
from verify.base.errors import Unsupported
from verify.base.int64 import DYNAMIC, INT64_MAX, Int64, is_dynamic
from verify.base.releases import MAIN, release_in
from verify.base.small_vector import SmallVector
from verify.definition.draft import Draft
from verify.dialects.memref.views import View
from verify.dialects.tensor.creation import dynamic_count, stated_shape
from verify.dialects.tensor.reassociative import Collapsing, Expanding, Groups, Reassociative
from verify.ir.elements import Family
from verify.ir.layouts import Layout, are_same_layouts, static_product
from verify.ir.types import Container, Type
from verify.semantics.accesses import load
from verify.semantics.effects import Effects
from verify.semantics.execution import Execution
from verify.semantics.memrefs import Embedding, MemRef
from verify.semantics.strides import Coordinates, dense_strides
from verify.semantics.tensors import ONE, ZERO, Shape, Tensor, product_of
from verify.smt.terms.digits import from_digits, to_digits
from verify.smt.terms.linear import equal
from verify.smt.terms.symbols import Key, Role
from verify.smt.terms.values import TRUE, Bool, Int, all_of, any_of, assume, integer, is_concrete, ite, unknown_bool


def _joined(groups: Groups, sizes: Sequence[Int], coordinates: Coordinates) -> Coordinates:
    """`sizes` are the expanded ones, here and below."""
    return [from_digits([coordinates[axis] for axis in own], [sizes[axis] for axis in own[1:]]) for own in groups]


def _split(groups: Groups, sizes: Sequence[Int], coordinates: Coordinates) -> Coordinates:
    if not (groups and sizes):
        return [ZERO] * len(sizes)
    pairs = zip(groups, coordinates, strict=True)
    return [digit for own, number in pairs for digit in to_digits(number, [sizes[axis].max(1) for axis in own[1:]])]


def _expansion(groups: Groups, sizes: Sequence[Int]) -> Embedding:
    return Embedding(lambda at: _joined(groups, sizes, at), lambda at: (TRUE, _split(groups, sizes, at)))


def _collapse(groups: Groups, sizes: Sequence[Int]) -> Embedding:
    return Embedding(lambda at: _split(groups, sizes, at), lambda at: (TRUE, _joined(groups, sizes, at)))


def _one_group(sizes: Sequence[Int]) -> Groups:
    return [list(range(len(sizes)))]


def _expanded_strides(groups: Groups, sizes: Sequence[Int], collapsed: Sequence[Int]) -> list[Int]:
    pairs = zip(groups, collapsed, strict=True)
    strides = [each * step for own, step in pairs for each in dense_strides([sizes[axis] for axis in own])]
    return strides if groups else [ONE] * len(sizes)


def _has_strides(memref: MemRef, strides: Sequence[Int]) -> Bool:
    """But for those that no one can tell."""
    agree = all_of((size <= 1) | equal(a, b) for size, a, b in zip(memref.sizes, memref.strides, strides, strict=True))
    return agree | any_of(size == 0 for size in memref.sizes)


class _Regrouping(Reassociative, View):
    container = Container.RANKED_MEMREF

    def verify_result(self, expanded: Type) -> None:
        self.expect(bool(self.groups) | SmallVector[Int64](expanded.dims).all(lambda dim: dim == 1), "needs unit sizes")
        self.expect_one_memory_space(self.source.type, self.type)
        stated = None if self.source.type.has_identity_layout else self.source.type.layout
        expected = stated and Layout(stated.offset, SmallVector(self.stated_strides(list(stated.strides))))
        follows = are_same_layouts(expected, self.type.possible_layout)
        self.expect(follows, "needs the layout that follows", lambda: self.type)

    def stated_strides(self, source: Sequence[Int64]) -> list[Int64]:
        """Those that its type must have, given those of its source's."""
        raise NotImplementedError


class ExpandShapeOp(Expanding, _Regrouping):
    """A view that splits each axis into a group of axes."""

    name = "memref.expand_shape"

    def stated_strides(self, source: Sequence[Int64]) -> list[Int64]:
        strides, dims = list[Int64](), self.type.dims
        for group, stride in zip(self.groups, source, strict=True):
            own = [stride]
            for axis in reversed(group[1:]):
                own.insert(0, static_product(own[0], dims.at(axis)))
            strides += own
        return strides or [Int64(1)] * len(dims)

    def verify(self) -> None:
        super().verify()
        self.verify_result(self.type)
        as_typed = self.output_shape.all(lambda size, dim: is_dynamic(dim) | (size.static == dim), self.type.dims)
        self.expect(as_typed, "needs output sizes that match its type", lambda: self.type)

    def execute(self, run: Execution) -> list[Tensor]:
        source = run.memref(self.source)
        sizes = self.expanded_shape(run, source.shape).exact_sizes()
        is_dense = self.source.type.has_identity_layout
        strides = dense_strides(sizes) if is_dense else _expanded_strides(self.groups, sizes, source.strides)
        return [source.viewed(sizes, source.offset, strides, _expansion(self.groups, sizes))]


class CollapseShapeOp(Collapsing, _Regrouping):
    """A view that joins each group of axes into one. It is undefined unless those are contiguous."""

    name = "memref.collapse_shape"

    def stated_strides(self, source: Sequence[Int64]) -> list[Int64]:
        strides, dims = list[Int64](), self.source.type.dims
        for first, *others in self.groups:
            stride = source[first]
            for axis in others:
                own = ite(is_dynamic(dims.at(axis)), Int64(DYNAMIC), source[axis])
                stride = ite(dims.at(axis) == 1, stride, own)
            strides.append(stride)
            for axis in reversed(others):
                stride, outer = static_product(stride, dims.at(axis)), source[axis - 1]
                may_agree = (dims.at(axis - 1) == 1) | is_dynamic(stride) | is_dynamic(outer) | (stride == outer)
                self.expect(may_agree, "needs groups that may be contiguous", lambda: self.source.type)
        return strides

    def verify(self) -> None:
        super().verify()
        self.verify_result(self.source.type)

    def _stride(self, source: MemRef, group: Sequence[int]) -> Int:
        """That of the last axis with several elements. Where any would do, it is the one that MLIR lowers it to."""
        sizes, strides, dims = source.sizes, source.strides, self.source.type.dims
        stride = strides[group[0]]
        for axis in group[1:]:
            stride = ite(dims.at(axis) == 1, stride, strides[axis])
        usual, has_elements = stride, all_of(size > 0 for size in sizes)
        for axis in group:
            stride = ite(sizes[axis] > 1, strides[axis], stride)
        return ite(has_elements, stride, usual)

    def execute(self, run: Execution) -> list[Tensor]:
        source = run.memref(self.source)
        sizes = self.collapsed_shape(run, source.shape).exact_sizes()
        strides = dense_strides(sizes)
        if not self.source.type.has_identity_layout:
            strides = [self._stride(source, group) for group in self.groups]
            is_contiguous = _has_strides(source, _expanded_strides(self.groups, source.sizes, strides))
            run.undefined_if(~is_contiguous, "axes that are not contiguous are collapsed")
        return [source.viewed(sizes, source.offset, strides, _collapse(self.groups, source.sizes))]


class ReshapeOp(View):
    """A view of a contiguous memref, whose sizes are read from another."""

    name, effects = "memref.reshape", Effects.READS

    def verify(self) -> None:
        self.expect_identity_layouts(self.source.type, self.type)
        length, may_forget = self.shape.type.dims.at(0), ~release_in(MAIN)
        is_counted = ite(self.type.is_unranked, is_dynamic(length) | may_forget, length.value == self.type.dims.length)
        self.expect(is_counted, "needs a size for each axis", lambda: f"{self.shape.type} for {self.type}")

    def execute(self, run: Execution) -> list[Tensor]:
        source, row, state = run.memref(self.source), run.memref(self.shape), ir_context()
        if not (rank := row.sizes[0]).is_constant:
            state.note_rank_bound()
            assume(rank <= state.max_rank)
            rank = rank.min(state.max_rank)
        lanes = [load(run, row, [integer(axis)]) for axis in range(rank.concrete())]
        sizes, old = [lane.bits.signed.max(0) for lane in lanes], source.sizes
        is_legal = all_of(~lane.poison & lane.bits.signed.indexes(INT64_MAX + 1) for lane in lanes)
        is_legal &= (Shape.of(sizes).count == source.shape.count) & _has_strides(source, dense_strides(old))
        run.undefined_if(~is_legal, "a memref.reshape does not fit")
        embedding = _expansion(_one_group(sizes), sizes).within(_collapse(_one_group(old), old))
        return [source.viewed(sizes, source.offset, dense_strides(sizes), embedding)]


class ViewOp(View):
    """A view of some bytes of a row of bytes, which starts at offset 0 again."""

    name, same_element = "memref.view", ()

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        draft.lengths["sizes"] = dynamic_count(draft.result)

    @property
    def _gives_bytes(self) -> Bool:
        return self.type.element.has_family(Family.SIGNLESS) & (self.type.element.width == 8)

    def check_meaning(self) -> None:
        if ~self._gives_bytes:
            raise Unsupported("memref.view of bytes as another type")

    def verify(self) -> None:
        super().verify()
        self.expect_identity_layouts(self.source.type, self.type)
        self.expect(self.sizes.length == dynamic_count(self.type), "needs an operand for each dynamic size")

    def _runs_over(self, size: Int, shift: Int, count: Int) -> Bool:
        """The data layout may pad an element, so a proof knows no more than that like views get the like answer."""
        element = self.type.element
        surely = (shift < 0) | (shift + count * ((element.width + 7) // 8) > size)
        if is_concrete():
            return surely
        parts = (size, shift, count, element.family, element.width)
        return surely | unknown_bool(Key("runs over"), *parts, role=Role.INTERNAL)

    def execute(self, run: Execution) -> list[Tensor]:
        source, shift = run.memref(self.source), run.index(self.byte_shift)
        sizes = stated_shape(run, self, self.sizes).exact_sizes()
        count, start = product_of(sizes), source.offset + shift
        if not self._gives_bytes:
            run.undefined_if((count > 0) & self._runs_over(source.sizes[0], shift, count), "a view is out of bounds")
            return [evolve(source.viewed(sizes, start, dense_strides(sizes), None), origin=start, is_punned=True)]
        run.undefined_if((count > 0) & ((shift < 0) | (shift + count > source.sizes[0])), "a view is out of bounds")
        row = Embedding(lambda at: [shift + at[0]], lambda at: ((at[0] - shift).indexes(count), [at[0] - shift]))
        embedding = _expansion(_one_group(sizes), sizes).within(row)
        return [evolve(source.viewed(sizes, start, dense_strides(sizes), embedding), origin=start)]

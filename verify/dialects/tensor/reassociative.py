"""`tensor.expand_shape` and `tensor.collapse_shape`. A group lists the axes that become one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, combinations, pairwise
from math import prod
from typing import Any, ClassVar, Self

from verify.asm.printer import Printer
from verify.base.faults import require
from verify.base.int64 import INT64_MAX, Int64, is_dynamic, is_static, when
from verify.base.releases import UP_TO_22, release_in
from verify.base.small_vector import SmallVector, count
from verify.definition.draft import Draft
from verify.definition.fields import as_value
from verify.dialects.arith.constant import constant_index
from verify.dialects.core import CoreOp
from verify.dialects.tensor.base import TensorOp
from verify.ir.mixed import Mixed, mixed
from verify.ir.ssa import Value
from verify.ir.types import Container, Type
from verify.model.rewriter import create
from verify.semantics.execution import Execution
from verify.semantics.tensors import Shape, Tensor, product_of
from verify.smt.terms.values import Bool, Int, all_of, any_of
from verify.symbolic.source import Fresh

Groups = list[list[int]]


def _concrete(reassociation: Iterable[Iterable[Any]]) -> Groups:
    return [[int(axis) for axis in group] for group in reassociation]


def _inferred_output_shape(source: Value, groups: Groups, result: Type) -> list[Mixed]:
    """`inferExpandShapeOutputShape`. Empty if a group has two dynamic sizes."""
    shape = result.shape
    sizes = [mixed(dim) for dim in shape]
    for source_axis, group in enumerate(groups):
        dims = [shape[axis] for axis in group]
        if count(map(is_dynamic, dims)) > 1:
            return []

        def quotient(source_axis: int = source_axis, dims: list[Int64] = dims) -> Mixed:
            claim = "inferOutputShape needs a dynamic size to expand into a dynamic one"
            require(is_dynamic(source.type.shape[source_axis]), claim, lambda: f"{source.type} into {result}")
            whole = create("tensor.dim", source, constant_index(source_axis)).result
            known = constant_index(prod((when(is_static(dim), dim, 1) for dim in dims), start=Int64(1)))
            return mixed(create("arith.divui" if release_in(19) else "arith.divsi", whole, known).result)

        computed = when(any_of(map(is_dynamic, dims)), quotient, mixed(0))
        for axis, dim in zip(group, dims, strict=True):
            sizes[axis] = when(is_dynamic(dim), computed, sizes[axis])
    return sizes


class Reassociative(CoreOp):
    """What the reshapes of tensors and of memrefs share."""

    container: ClassVar[Container] = Container.RANKED_TENSOR
    same_element: ClassVar[tuple[str, ...]] = ("result", "source")

    @property
    def groups(self) -> Groups:
        return _concrete(self.reassociation)

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        for name in cls.same_element:
            draft.type(name, container=cls.container)

    @staticmethod
    def unknown_groups(fresh: Fresh, expanded: Type, collapsed: Type) -> Groups:
        # The side that holds is explored first, and so gives the counterexample.
        bool((collapsed.dims.length > 0) & (collapsed.dims.length < expanded.dims.length))
        rank, groups = len(expanded.dims), len(collapsed.dims)
        if not groups:
            return []
        cuts = fresh.choice("groups", list(combinations(range(1, rank), groups - 1)))
        return [list(range(*ends)) for ends in pairwise((0, *cuts, rank))]

    def verify_groups(self, expanded: Type, collapsed: Type) -> None:
        """Static sizes are multiplied exactly."""
        groups = self.groups

        def got() -> str:
            return f"{self.source.type} into {self.type}"

        self.expect(expanded.is_in(self.container) & collapsed.is_in(self.container), "needs ranked types")
        self.expect(collapsed.dims.length == len(groups), "needs a group for each collapsed axis", got)
        in_order = all(groups) and list(chain(*groups)) == list(range(len(expanded.dims) if groups else 0))
        self.expect(in_order, "needs groups that list the expanded axes in order", lambda: groups)
        if not groups:
            single = ~expanded.has_static_shape | SmallVector[Int64](expanded.dims).all(lambda dim: dim == 1)
            self.expect(release_in(UP_TO_22) | single, "needs to keep the number of elements", got)
        for axis, group in enumerate(groups):
            dim, parts = collapsed.dims.at(axis), [expanded.dims.at(each) for each in group]
            dynamic = any_of(map(is_dynamic, parts))
            fits = when(dynamic, is_dynamic(dim), dim.value == product_of([part.value.max(0) for part in parts]))
            self.expect(fits, "needs each group to multiply to its collapsed size", got)

    def collapsed_sizes(self, sizes: Sequence[Int]) -> tuple[Bool, list[Int]]:
        """Whether the groups can collapse `sizes`, and what they give."""
        groups = self.groups
        products = [product_of([sizes[axis] for axis in group]) for group in groups]
        are_units = all_of(size == 1 for size in sizes if not groups)
        return all_of(size <= INT64_MAX for size in products) & are_units, products


class Expanding(Reassociative):
    """Splits each axis into a group of axes."""

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        super().sketch(draft)
        draft.fields["reassociation"] = cls.unknown_groups(draft.fresh, draft.result, draft.type("source"))
        draft.lengths["output_shape"] = draft.result.dims.length

    def state_preferences(self, fresh: Fresh) -> None:
        fresh.prefer("output_shape", self.output_shape.map(lambda size: size.static) == self.type.dims)

    def verify(self) -> None:
        result = self.type
        self.expect(self.output_shape.length == result.dims.length, "needs an output size for each axis")
        self.verify_groups(result, self.source.type)
        as_typed = self.output_shape.all(lambda size, dim: size.static == dim, result.dims)
        self.expect(release_in(UP_TO_22) | as_typed, "needs output sizes that match its type", lambda: result)

    def expanded_shape(self, run: Execution, source: Shape) -> Shape:
        sizes = [run.index(size) for size in self.output_shape]
        shape = Shape.of([size.max(0) for size in sizes])
        legal, products = self.collapsed_sizes(shape.exact_sizes())
        legal &= all_of(size >= 0 for size in sizes) & source.equals(Shape.of(products)) & shape.fits(self.type)
        run.undefined_if(~legal, f"a {self.name} does not fit")
        return shape

    def print(self, printer: Printer) -> str:
        return (
            f"{self.name} {printer.name(self.source)} {self.reassociation}"
            f" output_shape [{printer.names(self.output_shape)}] : {self.source.type} into {self.type}"
        )


class Collapsing(Reassociative):
    """Joins each group of axes into one."""

    @classmethod
    def sketch(cls, draft: Draft) -> None:
        super().sketch(draft)
        draft.fields["reassociation"] = cls.unknown_groups(draft.fresh, draft.type("source"), draft.result)

    def verify(self) -> None:
        self.verify_groups(self.source.type, self.type)

    def collapsed_shape(self, run: Execution, source: Shape) -> Shape:
        legal, products = self.collapsed_sizes([source.size(axis) for axis in range(len(self.source.type.dims))])
        run.undefined_if(~legal, f"a {self.name} does not fit")
        return Shape.of(products)

    def print(self, printer: Printer) -> str:
        return f"{self.name} {printer.name(self.source)} {self.reassociation} : {self.source.type} into {self.type}"


class ExpandShapeOp(Expanding, TensorOp):
    """Splits each axis into a group of axes."""

    name, aliases_tensors = "tensor.expand_shape", True

    @classmethod
    def build(
        cls,
        type_: Type,
        source: Value,
        reassociation: Iterable[Iterable[Any]],
        output_shape: Iterable[Any] | None = None,
    ) -> Self:
        """Without `output_shape`, it is inferred."""
        groups = _concrete(reassociation)
        sizes = _inferred_output_shape(as_value(source), groups, type_) if output_shape is None else output_shape
        return super().build(type_, source, groups, sizes)

    def execute(self, run: Execution) -> list[Tensor]:
        source = run[self.source]
        return [source.reshaped(self.expanded_shape(run, source.shape))]


class CollapseShapeOp(Collapsing, TensorOp):
    """Joins each group of axes into one."""

    name, aliases_tensors = "tensor.collapse_shape", True

    def execute(self, run: Execution) -> list[Tensor]:
        source = run[self.source]
        return [source.reshaped(self.collapsed_shape(run, source.shape))]

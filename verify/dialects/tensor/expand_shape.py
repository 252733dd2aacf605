"""`tensor.expand_shape`."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain, combinations, pairwise
from math import prod
from typing import Any, Self

from verify.dialects.arith.constant import constant_index
from verify.ir.execution import Execution
from verify.ir.int64 import Int64, is_dynamic, is_static, when
from verify.ir.operation import Field, Operation, attribute, create, operand
from verify.ir.printer import Printer
from verify.ir.releases import UP_TO_22, release_in
from verify.ir.small_vector import SmallVector, count
from verify.ir.source import Fresh
from verify.ir.tensors import ONE, Position, Shape, Tensor
from verify.ir.types import Container, Type
from verify.ir.values import Mixed, Value, mixed
from verify.smt.values import all_of, any_of

Groups = list[list[int]]


def _concrete(reassociation: Iterable[Iterable[Any]]) -> Groups:
    return [[int(axis) for axis in group] for group in reassociation]


def _static_product(dims: Iterable[Int64]) -> Int64:
    return prod((when(is_static(dim), dim, 1) for dim in dims), start=Int64(1))


def _inferred_output_shape(source: Value, groups: Groups, result: Type) -> list[Mixed]:
    """`inferExpandShapeOutputShape`. Empty if a group has two dynamic sizes."""
    shape = result.shape
    sizes = [mixed(dim) for dim in shape]
    for source_axis, group in enumerate(groups):
        dims = [shape[axis] for axis in group]
        if count(map(is_dynamic, dims)) > 1:
            return []

        def quotient(source_axis: int = source_axis, dims: list[Int64] = dims) -> Mixed:
            whole = create("tensor.dim", source, constant_index(source_axis)).result
            return mixed(create("arith.divui", whole, constant_index(_static_product(dims))).result)

        for axis, dim in zip(group, dims, strict=True):
            sizes[axis] = when(is_dynamic(dim), quotient, sizes[axis])
    return sizes


class ExpandShapeOp(Operation):
    name = "tensor.expand_shape"
    source: Field[Value] = operand()
    reassociation: Field[SmallVector[SmallVector[Int64]]] = attribute()
    output_shape: Field[SmallVector[Mixed]] = operand()

    @classmethod
    def arbitrary(cls, fresh: Fresh) -> Self:
        type_ = fresh.result_type()
        source = fresh.value("source", fresh.type("source", type_.element, Container.RANKED_TENSOR))
        rank, groups = len(type_.dims), len(source.type.dims)
        cuts = fresh.choice("groups", list(combinations(range(1, rank), groups - 1))) if groups else None
        reassociation = [] if cuts is None else [list(range(*ends)) for ends in pairwise((0, *cuts, rank))]
        return cls([type_], source=source, reassociation=reassociation, output_shape=fresh.mixed_list("output_shape"))

    @classmethod
    def build(
        cls,
        type_: Type,
        source: Value,
        reassociation: Iterable[Iterable[Any]],
        output_shape: Iterable[Any] | None = None,
    ) -> Self:
        groups = _concrete(reassociation)
        sizes = _inferred_output_shape(source, groups, type_) if output_shape is None else map(mixed, output_shape)
        return cls([type_], source=source, reassociation=groups, output_shape=list(sizes))

    def verify(self) -> None:
        source, result, groups = self.source.type, self.type, _concrete(self.reassociation)
        self.expect(source.is_ranked_tensor & result.is_ranked_tensor, "needs ranked tensors")
        self.expect(source.element.equals(result.element), "needs one element type", lambda: f"{source} into {result}")
        self.expect(self.output_shape.length == result.dims.length, "needs an output size for each axis")
        self.expect(source.dims.length == len(groups), "needs a group for each source axis")
        in_order = all(groups) and list(chain(*groups)) == list(range(len(result.dims) if groups else 0))
        self.expect(in_order, "needs groups that list the result's axes in order", lambda: groups)
        as_typed = self.output_shape.all(lambda size, dim: size.static == dim, result.dims)
        self.expect(release_in(UP_TO_22) | as_typed, "needs output sizes that match its type", lambda: result)
        if not groups:
            single = ~result.has_static_shape | result.dims.all(lambda dim: dim == 1)
            self.expect(release_in(UP_TO_22) | single, "needs to keep the number of elements", lambda: result)
        for dim, group in zip(source.dims, groups, strict=True):
            parts = [result.dims.at(axis) for axis in group]
            dynamic = any_of(map(is_dynamic, parts))
            fits = when(dynamic, is_dynamic(dim), lambda: dim == _static_product(parts))
            self.expect(fits, "needs each group to multiply to its source size", lambda: f"{source} into {result}")
        self.expect(
            all_of(size.is_literal | size.operand.type.is_index for size in self.output_shape if size.operand),
            "needs sizes of type index",
        )

    def execute(self, run: Execution) -> list[Tensor]:
        source, groups = run[self.source], _concrete(self.reassociation)
        sizes = [run.index(size) for size in self.output_shape]
        shape = Shape.of([size.max(0) for size in sizes])
        matches = [
            prod((sizes[axis] for axis in group), start=ONE) == source.shape.size(source_axis)
            for source_axis, group in enumerate(groups)
        ] or [size == 1 for size in sizes]
        legal = all_of(size >= 0 for size in sizes) & all_of(matches) & shape.fits(self.type)
        run.undefined_if(~legal, "a tensor.expand_shape does not fit")
        return [Tensor(shape, lambda position: source.at(Position(offset=position.offset_in(shape))))]

    def print(self, printer: Printer) -> str:
        return (
            f"{self.name} {printer.name(self.source)} {self.reassociation}"
            f" output_shape [{printer.names(self.output_shape)}] : {self.source.type} into {self.type}"
        )

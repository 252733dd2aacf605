"""The sizes of an op's tensors, as its verifier sees them and at run time. Any of its types may be unranked."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations

from verify.base.int64 import DYNAMIC, INT64_MAX, Int64, is_dynamic
from verify.dialects.tosa.base import TosaOp
from verify.ir.types import Type
from verify.semantics.execution import Execution
from verify.semantics.tensors import Lane, Position, Shape, Tensor
from verify.smt.terms.values import Bool, Int, all_of, integer, ite


def dim(type_: Type, axis: Int | int) -> Int64:
    """Dynamic for an unranked type."""
    return ite(type_.has_rank, type_.dims.at(axis), Int64(DYNAMIC))


def may_be_equal(*dims: Int64) -> Bool:
    return all_of(is_dynamic(a) | is_dynamic(b) | (a == b) for a, b in combinations(dims, 2))


def may_have_rank(type_: Type, rank: Int) -> Bool:
    return ~type_.has_rank | (type_.dims.length == rank)


def sizes_of(op: TosaOp, run: Execution, tensor: Tensor, rank: int) -> list[Int]:
    """Of an operand that must have `rank` axes."""
    run.undefined_if(tensor.shape.rank != rank, f"an operand of {op.name} has the wrong rank")
    return [tensor.shape.size(axis) for axis in range(rank)]


def element_at(tensor: Tensor, *coordinates: Int) -> Lane:
    return tensor.at(Position(coordinates=coordinates))


def result_of(
    op: TosaOp, run: Execution, sizes: Sequence[Int], at: Callable[[Sequence[Int]], Lane], rank: Int | None = None
) -> list[Tensor]:
    """The op's result, from the element at any coordinates. It is undefined unless the sizes are legal, and fit."""
    rank = integer(len(sizes)) if rank is None else rank
    shape = Shape.of([size.max(0) for size in sizes], rank)
    are_legal = all_of((rank > axis).implies(size.indexes(INT64_MAX + 1)) for axis, size in enumerate(sizes))
    run.undefined_if(~(are_legal & shape.fits(op.type)), f"a {op.name} does not fit")
    return [Tensor(shape, lambda position: at(position.coordinates_in(shape)))]

"""The groups of `tensor.expand_shape` and `tensor.collapse_shape`."""

from math import prod

from verify.api import DYNAMIC, Int64, SmallVector, is_dynamic, mul_overflows, when

EXPAND, COLLAPSE = "tensor.expand_shape", "tensor.collapse_shape"


def groups_of(op):
    return [[int(axis) for axis in group] for group in op.reassociation]


def dims_of(type_, group):
    return SmallVector(type_.shape[axis] for axis in group)


def has_one_split(dims):
    """No size of 0 hides what a dynamic size beside it is."""
    return ~(dims.any(is_dynamic) & dims.contains(0))


def has_legal_product(dims):
    """Whether `dims` can be multiplied in order."""

    def from_here(product, rest):
        if not rest:
            return True
        return when(mul_overflows(product, rest[0]), False, lambda: from_here(product * rest[0], rest[1:]))

    return from_here(Int64(1), list(dims))


def can_collapse(dims):
    return when(dims.any(is_dynamic), True, lambda: has_legal_product(dims))


def collapsed_size(dims):
    return when(dims.any(is_dynamic), DYNAMIC, lambda: prod(dims, start=Int64(1)))

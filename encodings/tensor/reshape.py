"""The folds of `tensor.reshape`."""

from verify.api import ALL_RELEASES, fold, guard, has_as_many_elements, mixed

FOLD = "ReshapeOp::fold"


@fold("tensor.reshape", upstream=FOLD)
def reshape_reshape(op):
    """reshape(reshape(t, a), b) -> reshape(t, b)"""
    inner = op.source.defining_op("tensor.reshape")
    if inner is None:
        return None
    if not guard("same-count", has_as_many_elements(inner.source.type, op.type), missing_in=ALL_RELEASES):
        return None
    return op.updated(source=inner.source)


def keeps_its_type(op):
    return op.type.is_ranked_tensor & (op.source.type == op.type)


@fold("tensor.reshape", upstream=FOLD)
def reshape_low_rank(op):
    """reshape(t, shape) to the type of t -> t, at rank 0 or 1"""
    return op.source if keeps_its_type(op) and op.type.rank <= 1 else None


def is_own_size(source, axis, value):
    size = mixed(value)
    if size.is_constant:
        return size.is_constant_equal_to(source.type.shape[axis])
    dim = value.defining_op("tensor.dim")
    return dim is not None and dim.source == source and mixed(dim.index).is_constant_equal_to(axis)


@fold("tensor.reshape", upstream=FOLD)
def reshape_own_sizes(op):
    """reshape(t, from_elements(dim(t, 0), dim(t, 1), ...)) to the type of t -> t"""
    if not keeps_its_type(op) or op.type.rank <= 1:
        return None
    shape = op.shape.defining_op("tensor.from_elements")
    if shape is None or shape.elements.size != op.type.rank:
        return None
    own = all(is_own_size(op.source, axis, shape.elements[axis]) for axis in range(op.type.rank))
    return op.source if own else None

"""The folds of `tosa.reshape`."""

from _tosa import are_ranked, in_both_forms, static_shape

from verify.api import ALL_RELEASES, fold, guard, is_dynamic, ranked_tensor_type, reshape_attr, splat_attr, splat_value

UPSTREAM = "tosa::ReshapeOp::fold"


@fold("tosa.reshape", upstream=UPSTREAM)
def reshape_same_type(op):
    """reshape(x) -> x, if the types are equal"""
    if not are_ranked(op.input1, op) & (op.input1.type == op.type):
        return None
    return op.input1 if guard("one-dynamic-size", op.type.shape.filter(is_dynamic).size < 2) else None


@in_both_forms("tosa.reshape", UPSTREAM)
def reshape_of_reshape(op):
    """reshape(reshape(x)) -> reshape(x)"""
    inner = op.input1.defining_op("tosa.reshape") if are_ranked(op.input1, op) else None
    if inner is None:
        return None
    reveals_count = inner.input1.type.has_static_shape & ~inner.type.has_static_shape
    if not guard("no-new-static-count", ~reveals_count, missing_in=ALL_RELEASES):
        return None
    return op.updated(input1=inner.input1)


@in_both_forms("tosa.reshape", UPSTREAM)
def reshape_constant(op):
    """reshape(K) -> a constant"""
    constant = op.input1.constant if are_ranked(op.input1, op) & (op.input1.type != op.type) else None
    if constant is None or not constant.is_dense or not static_shape(op):
        return None
    if not guard("numbers", op.input1.type.element_type.is_number):
        return None
    if constant.is_splat:
        return splat_attr(op.type, splat_value(constant))
    if not op.input1.has_one_use:
        return None
    if not guard("no-inferred-size", op.new_shape.all(lambda size: size >= 0), missing_in=ALL_RELEASES):
        return None
    return reshape_attr(constant, ranked_tensor_type(op.new_shape, constant.type.element_type, constant.type))

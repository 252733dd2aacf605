"""The folds and patterns of `tensor.concat`."""

from verify.api import (
    all_of,
    concat_type,
    fold,
    pattern,
    preserves_static_information,
    ranked_tensor_type,
    seq,
    since,
    when,
)

NAME = "tensor.concat"


@fold(NAME, upstream="ConcatOp::fold")
def concat_same_type(op):
    """concat(t) to the type of t -> t"""
    return op.inputs[0] if len(op.inputs) == 1 and op.inputs[0].type == op.type else None


@pattern(NAME, upstream="SingleInputConcatOp")
def concat_single(op, rewriter):
    """concat(t) -> cast(t)"""
    return rewriter.create("tensor.cast", op.type, op.inputs[0]) if len(op.inputs) == 1 else None


def inferred_type(op):
    return concat_type(op.dim, [value.type for value in op.inputs])


@pattern(NAME, upstream="InferConcatOperandTypes", releases=since(21))
def concat_operand_types(op, rewriter):
    """concat(a, b) -> concat(cast(a), cast(b)), with the sizes that the others know"""
    shape = inferred_type(op).shape

    def type_for(value):
        sizes = seq(shape.size).map(lambda axis, size, own: when(axis == op.dim, own, size), shape, value.type.shape)
        return ranked_tensor_type(sizes, op.type.element_type)

    types = [type_for(value) for value in op.inputs]
    known = [preserves_static_information(type_, value.type) for type_, value in zip(types, op.inputs, strict=True)]
    if all_of(known):
        return None

    def refined(is_known, type_, value):
        return when(is_known, value, lambda: rewriter.create("tensor.cast", type_, value).result)

    return op.updated(inputs=list(map(refined, known, types, op.inputs)))


@pattern(NAME, upstream="InferConcatResultType", releases=since(21))
def concat_result_type(op, rewriter):
    """concat(a, b) -> cast(concat(a, b) with the sizes that its inputs know)"""
    type_ = inferred_type(op)
    if preserves_static_information(type_, op.type):
        return None
    return rewriter.create("tensor.cast", op.type, rewriter.create(NAME, type_, op.dim, op.inputs).result)

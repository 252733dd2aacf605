"""The folds and patterns of the ops that make a tensor from sizes and scalars."""

from verify.api import UP_TO_22, dense_attr, fold, guard, mixed, pattern, ranked_tensor_type, splat_attr, when

NULL_FOR_OTHERS = "https://github.com/llvm/llvm-project/pull/181159"


@fold("tensor.from_elements", upstream="FromElementsOp::fold")
def from_constant_elements(op):
    """from_elements(constants) -> a dense constant"""
    if not op.elements.all(lambda value: value.is_constant):
        return None
    if not guard(
        "no-poison",
        op.elements.all(lambda value: ~value.attribute.is_poison),
        missing_in=UP_TO_22,
        report="https://github.com/llvm/llvm-project/issues/178818",
    ):
        return None
    is_builtin = op.elements.all(lambda value: ~value.attribute.is_foreign)
    if not guard("builtin-attributes", is_builtin, missing_in=UP_TO_22, report=NULL_FOR_OTHERS):
        return None
    return dense_attr(op.type, op.elements)


@fold("tensor.splat", upstream="SplatOp::fold")
def splat_constant(op):
    """splat(c) -> a splat constant"""
    scalar = op.input.constant
    if scalar is None or not scalar.is_number & op.type.has_static_shape:
        return None
    return splat_attr(op.type, scalar)


def with_static_sizes(op):
    """The type and the operands of `op`, once its constant sizes are static."""

    def folded(size):
        return when(size.is_constant, lambda: when(size.constant >= 0, mixed(size.constant), size), size)

    sizes = op.mixed_sizes.map(folded)
    type_ = ranked_tensor_type(sizes.map(lambda size: size.static), op.type.element_type, op.type)
    return type_, sizes.filter(lambda size: ~size.is_literal).map(lambda size: size.value)


@pattern("tensor.empty", upstream="ReplaceEmptyTensorStaticShapeDims")
def empty_constant_sizes(op, rewriter):
    """empty(constant sizes) -> cast(empty with static sizes)"""
    type_, sizes = with_static_sizes(op)
    if type_ == op.type:
        return None
    empty = rewriter.create("tensor.empty", type_.shape, type_.element_type, sizes, type_)
    return rewriter.create("tensor.cast", op.type, empty.result)


@pattern("tensor.generate", upstream="StaticTensorGenerate")
def generate_constant_sizes(op, rewriter):
    """generate(constant sizes) -> cast(generate with static sizes)"""
    type_, sizes = with_static_sizes(op)
    if type_ == op.type:
        return None
    return rewriter.create("tensor.cast", op.type, rewriter.create("tensor.generate", type_, sizes, op.body).result)

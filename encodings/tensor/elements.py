"""The folds and patterns of `tensor.extract` and `tensor.insert`."""

from verify.api import (
    ALL_RELEASES,
    Int64,
    element_at,
    fold,
    guard,
    inline_body,
    is_valid_index,
    mixed,
    mul_overflows,
    pattern,
    since,
    splat_value,
    wrapping_int,
)

FOLD = "ExtractOp::fold"


def constant_indices(op):
    indices = op.indices.map(mixed)
    return indices.map(lambda index: index.constant) if indices.all(lambda index: index.is_constant) else None


@fold("tensor.extract", upstream=FOLD)
def extract_splat(op):
    """extract(splat constant, indices) -> its element"""
    tensor = op.tensor.constant
    return splat_value(tensor) if tensor is not None and tensor.is_splat else None


@fold("tensor.extract", upstream=FOLD)
def extract_constant(op):
    """extract(constant, constant indices) -> that element"""
    indices, tensor = constant_indices(op), op.tensor.constant
    if indices is None or tensor is None or ~tensor.has_elements | tensor.is_splat:
        return None
    report = "https://github.com/llvm/llvm-project/pull/115001"
    if not guard("no-resource", ~tensor.is_resource, missing_in=19, report=report):
        return None
    return element_at(tensor, indices) if is_valid_index(tensor, indices) else None


@fold("tensor.extract", upstream=FOLD)
def extract_from_elements(op):
    """extract(from_elements(values), constant indices) -> that value

    The position is computed in an `int`, and only the sum is tested.
    """
    indices = constant_indices(op)
    source = None if indices is None else op.tensor.defining_op("tensor.from_elements")
    if source is None:
        return None
    position, stride = Int64(0), Int64(1)
    for index, size in reversed(list(zip(indices, source.type.shape, strict=True))):
        if not guard("no-overflow", ~mul_overflows(stride, size), missing_in=ALL_RELEASES):
            return None
        position, stride = wrapping_int(position, index, stride), wrapping_int(0, stride * size)
    return source.elements[position] if (position >= 0) & (position < source.elements.size) else None


@fold("tensor.extract", upstream=FOLD, releases=since(21))
def extract_insert(op):
    """extract(insert(v, t, indices), indices) -> v, for constant indices"""
    insert = None if constant_indices(op) is None else op.tensor.defining_op("tensor.insert")
    if insert is None or insert.scalar.type != op.type:
        return None
    same = op.indices.all(lambda a, b: mixed(a).is_equal_constant_or_value(mixed(b)), insert.indices)
    return insert.scalar if same else None


@fold("tensor.insert", upstream="InsertOp::fold")
def insert_into_splat(op):
    """insert(c, splat of c, indices) -> that splat"""
    scalar, dest = op.scalar.constant, op.dest.constant
    if scalar is None or dest is None or not dest.is_splat:
        return None
    return dest if scalar == splat_value(dest) else None


@pattern("tensor.extract", upstream="ExtractFromTensorCast")
def extract_cast(op, rewriter):
    """extract(cast(t), indices) -> extract(t, indices)"""
    cast = op.tensor.defining_op("tensor.cast")
    if cast is None or not cast.source.type.is_ranked_tensor:
        return None
    return rewriter.create("tensor.extract", cast.source, op.indices)


@pattern("tensor.extract", upstream="ExtractElementFromIndexCast")
def extract_index_cast(op, rewriter):
    """extract(index_cast(t), indices) -> index_cast(extract(t, indices))"""
    cast = op.tensor.defining_op("arith.index_cast")
    if cast is None:
        return None
    return rewriter.create(
        "arith.index_cast", op.type, rewriter.create("tensor.extract", cast.input, op.indices).result
    )


@pattern("tensor.extract", upstream="ExtractFromTensorGenerate")
def extract_generate(op, rewriter):
    """extract(generate { body }, indices) -> the body at those indices"""
    generate = op.tensor.defining_op("tensor.generate")
    return None if generate is None else inline_body(generate.body, op.indices)

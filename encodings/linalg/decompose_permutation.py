"""Turns the indexing maps of a generic's inputs into explicit transposes and broadcasts."""

from verify.api import (
    RankedTensorType,
    SmallVector,
    all_of,
    cast,
    guard,
    identity_map,
    is_dynamic,
    pattern,
    seq,
    since,
    when,
)

FIX = "https://github.com/llvm/llvm-project/pull/208466"


def unfolded(rewriter, value, indexing_map, full_shape):
    """`value`, transposed and broadcast until the identity map reads the same elements."""
    type_ = cast(RankedTensorType, value.type)
    loops = indexing_map.results.map(lambda result: result.position)
    permutation = loops.sorted().map(loops.find)
    missing = seq(indexing_map.num_dims).filter(lambda loop: ~loops.contains(loop))

    def transpose():
        init = rewriter.create("tensor.empty", permutation.map(lambda axis: type_.shape[axis]), type_.element_type)
        return rewriter.create("linalg.transpose", value, init.result, permutation).result

    transposed = when(loops != loops.sorted(), transpose, value)

    def broadcast():
        init = rewriter.create("tensor.empty", full_shape, type_.element_type)
        return rewriter.create("linalg.broadcast", transposed, init.result, missing).result

    return when(~missing.empty, broadcast, transposed)


def has_loop_sizes(value, indexing_map, full_shape):
    return indexing_map.results.all(lambda result, size: size == full_shape[result.position], value.type.shape)


@pattern(
    "linalg.generic",
    upstream="DecomposeProjectedPermutation",
    releases=since(20),
    flags="--linalg-specialize-generic-ops",
)
def decompose_permutation(op, rewriter):
    """generic(x with a projected permutation) -> generic(broadcast(transpose(x)) with the identity)"""
    if not op.has_pure_tensor_semantics or op.is_single_input_output:
        return None
    if op.is_single_yield_op | ~op.is_all_parallel_loops:
        return None
    if not op.indexing_maps.all(lambda indexing_map: indexing_map.is_projected_permutation):
        return None
    ranked = all_of(value.type.is_ranked_tensor for value in op.operands)
    if not guard("ranked-operands", ranked, missing_in=(20, 21, 22), report=FIX):
        return None
    if SmallVector(op.operands).any(lambda value: cast(RankedTensorType, value.type).shape.any(is_dynamic)):
        return None
    full_shape = op.static_loop_ranges
    inputs = list(zip(op.inputs, op.indexing_maps, strict=False))
    if all_of(indexing_map.is_identity for _, indexing_map in inputs):
        return None
    # The verifier of linalg.generic lets a size of 0 differ from its loop's range. That of linalg.broadcast does not.
    sized = all_of(has_loop_sizes(value, indexing_map, full_shape) for value, indexing_map in inputs)
    if not guard("sizes-agree", sized, missing_in=since(20)):
        return None
    values = [unfolded(rewriter, value, indexing_map, full_shape) for value, indexing_map in inputs]
    maps = [identity_map(op.num_loops)] * len(values) + list(op.indexing_maps)[len(values) :]
    return rewriter.create("linalg.generic", op.result_types, values, op.outputs, maps, op.iterator_types, op.body)

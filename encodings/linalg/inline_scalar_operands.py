"""Moves the inputs of a generic that no loop indexes into its body."""

from verify.api import constant_index, guard, pattern, when

FIX = "https://github.com/llvm/llvm-project/pull/111534"


def scalar_of(rewriter, value, indexing_map):
    indices = indexing_map.results.map(lambda result: constant_index(result.value))
    is_tensor = guard("tensor-operand", value.type.is_ranked_tensor, missing_in=19, report=FIX)
    return when(is_tensor, lambda: rewriter.create("tensor.extract", value, indices).result, value)


@pattern("linalg.generic", upstream="InlineScalarOperands", flags="--linalg-inline-scalar-operands")
def inline_scalar_operands(op, rewriter):
    """generic(x with a constant map, ...) -> generic(...) whose body extracts from x"""
    if not op.has_pure_tensor_semantics:
        return None
    maps = op.indexing_maps
    scalars = [i for i in range(len(op.inputs)) if maps[i].is_constant]
    if not scalars:
        return None
    inputs = [value for i, value in enumerate(op.inputs) if i not in scalars]
    kept_maps = [indexing_map for i, indexing_map in enumerate(maps) if i not in scalars]
    new = rewriter.create("linalg.generic", op.result_types, inputs, op.outputs, kept_maps, op.iterator_types, op.body)
    with rewriter.at_start_of(new.body):
        for i in reversed(scalars):
            new.body.replace_all_uses(new.body.arguments[i], scalar_of(rewriter, op.inputs[i], maps[i]))
            new.body.erase_argument(i)
    return new

"""The first step of lowering an elementwise op to linalg."""

from verify.api import SmallVector, all_of, guard, is_dynamic, pattern, ranked_tensor_type

FIX = "https://github.com/llvm/llvm-project/pull/121683"


def expanded(rewriter, value, target_rank):
    rank = len(value.type.shape)
    extra = target_rank - rank
    if extra == 0:
        return value
    groups = SmallVector([] for _ in range(rank))
    if guard("nonzero-rank", rank != 0, missing_in=19, report=FIX):
        for axis in range(extra + 1):
            groups[0].push_back(axis)
        for position in range(1, rank):
            groups[position].push_back(extra + position)
    type_ = ranked_tensor_type([1] * extra + value.type.shape, value.type.element_type)
    return rewriter.create("tensor.expand_shape", type_, value, groups).result


@pattern(
    "tosa.add", upstream="expandRank", releases=19, flags="--pass-pipeline=builtin.module(func.func(tosa-to-linalg))"
)
def expand_rank(op, rewriter):
    """add(x, y) -> add(expand_shape(x), expand_shape(y)), with leading sizes of 1 up to the result's rank

    The source is a tosa.add as release 19 verifies it. The rest of the lowering to linalg is out of scope.
    """
    if not all_of(type_.is_ranked_tensor for type_ in (op.input1.type, op.input2.type, op.type)):
        return None
    # The verifier compares only the trailing sizes, so the result may have leading ones that no operand has.
    covered = max(len(op.input1.type.shape), len(op.input2.type.shape))
    leading = op.type.shape.take_front(op.type.rank - covered)
    if not guard("unit-leading-sizes", leading.all(lambda size: is_dynamic(size) | (size == 1)), missing_in=19):
        return None
    operands = [expanded(rewriter, value, len(op.type.shape)) for value in (op.input1, op.input2)]
    return rewriter.create("tosa.add", op.type, *operands)

"""`FoldTensorCastProducerOp`, on each destination-style op that has a model and no such pattern of its own."""

from verify.api import ALL_RELEASES, ONE_REWRITE, before_cast, cast_to, erasing_cast, guard, pattern, seq


def copy_sizes_agree(op):
    return op.input.type.has_compatible_shape(op.type) | ~op.input.type.has_static_shape


def transpose_sizes_agree(op):
    return op.permutation.map(lambda axis: op.input.type.shape[axis]) == op.type.shape


def broadcast_sizes_agree(op):
    kept = seq(op.type.rank).filter(lambda axis: ~op.dimensions.contains(axis))
    return kept.map(lambda axis: op.type.shape[axis]) == op.input.type.shape


def define(name, inputs, init, sizes_agree=None):
    short = name.partition(".")[2]

    @pattern(
        name,
        name=f"tensor.{short}-fold-cast",
        upstream="FoldTensorCastProducerOp",
        flags=ONE_REWRITE,
        summary=f"{short} on casts that only forget sizes -> cast({short} on their sources)",
    )
    def fold_cast(op, rewriter):
        operands = {field: getattr(op, field) for field in (*inputs, init)}
        if all(erasing_cast(value) is None for value in operands.values()):
            return None
        operands = {field: before_cast(value) for field, value in operands.items()}
        new = op.updated(**operands, result_types=[operands[init].type])
        if sizes_agree and not guard("sizes-agree", sizes_agree(new), missing_in=ALL_RELEASES):
            return None
        return cast_to(op.type, rewriter.insert(new).result)


define("tensor.insert", [], "dest")
define("linalg.fill", [], "init")
define("linalg.copy", ["input"], "init", copy_sizes_agree)
define("linalg.transpose", ["input"], "init", transpose_sizes_agree)
define("linalg.broadcast", ["input"], "init", broadcast_sizes_agree)

"""The folds of `tosa.transpose`."""

from _tosa import HARDENING, in_both_forms, same_type

from verify.api import ALL_RELEASES, guard, is_permutation, release_in, reshape_attr, seq, when

UPSTREAM = "tosa::TransposeOp::fold"


def has_permuted_sizes(op):
    def compare():
        return op.perms.map(lambda axis: op.input1.type.shape[axis]) == op.type.shape

    return when(is_permutation(op.perms), compare, False)


@in_both_forms("tosa.transpose", UPSTREAM)
def transpose_splat(op):
    """transpose(K) -> K, for a splat"""
    splat = op.input1.constant
    if splat is None or not splat.is_splat & op.type.has_static_shape:
        return None
    if splat.type.element_type != op.type.element_type:
        return None
    if not guard("no-strings", ~splat.holds_strings | (splat.type == op.type), missing_in=ALL_RELEASES):
        return None
    # Later verifiers see to it.
    if release_in(19) and not guard("permuted-sizes", has_permuted_sizes(op), missing_in=19):
        return None
    return reshape_attr(splat, op.type)


@in_both_forms("tosa.transpose", UPSTREAM)
def transpose_identity(op):
    """transpose(x, [0, 1, ...]) -> x"""
    if op.perms != seq(op.perms.size):
        return None
    return op.input1 if same_type(op.input1, op, missing_in=(20, 21, 22), report=HARDENING) else None

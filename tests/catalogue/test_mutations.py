"""The proofs can fail: each wrong version of a rule is refuted."""

import pytest
from support import first, mutated

FILES = {
    "xori-self": "arith/xori.py",
    "subi-subi-lhs": "arith/subi.py",
    "subui-extended-self": "arith/extended.py",
    "pack-fold-cast": "linalg/pack.py",
    "pack-verifier": "linalg/pack.py",
    "decompose-permutation": "linalg/decompose_permutation.py",
    "inline-scalar-operands": "linalg/inline_scalar_operands.py",
    "expand-rank": "tosa/expand_rank.py",
}

PACK = "tiles=tiles, result_types"
REVERSED = "seq({0}.size).map(lambda i: {0}[{0}.size - 1 - i])"
INVERSE_OUTER = "tiles=tiles, outer_dims_perm=invert_permutation(op.outer_dims_perm), result_types"

MUTATIONS = [
    ("xori-self", "value", "return zero_attr(op.type)", "return op.lhs", "miscompile"),
    ("xori-self", "type", "return zero_attr(op.type)", "return zero_attr(op.type.element_type)", "invalid-ir"),
    ("xori-self", "weak guard", "op.type.has_static_shape", "op.type.has_rank", "crash"),
    ("subi-subi-lhs", "value", '"arith.subi", zero, y', '"arith.subi", y, zero', "miscompile"),
    (
        "subi-subi-lhs",
        "flags",
        "op.overflow_flags & inner.overflow_flags",
        "op.overflow_flags | inner.overflow_flags",
        "miscompile",
    ),
    ("subi-subi-lhs", "type", "zero_attr(y.type)", "zero_attr(y.type.element_type)", "invalid-ir"),
    ("subi-subi-lhs", "weak guard", "y.type.has_static_shape", "y.type.has_rank", "crash"),
    ("subui-extended-self", "value", "zero_attr(borrow)", "one_attr(borrow)", "miscompile"),
    ("subui-extended-self", "type", "zero_attr(borrow)", "zero_attr(difference)", "invalid-ir"),
    ("subui-extended-self", "weak guard", "difference.has_static_shape", "difference.has_rank", "crash"),
    ("pack-fold-cast", "value", "cast_to(op.type, pack.result)", "cast_to(op.type, dest)", "miscompile"),
    ("pack-fold-cast", "type", "cast_to(op.type, pack.result)", "pack.result", "invalid-ir"),
    ("pack-fold-cast", "permutation", PACK, f"inner_dims_pos={REVERSED.format('op.inner_dims_pos')}, {PACK}", None),
    ("pack-fold-cast", "inverse permutation", PACK, INVERSE_OUTER, None),
    ("pack-fold-cast", "weak guard", "~tiles.any(is_zero)", "~tiles.take_front(1).any(is_zero)", "crash"),
    ("pack-verifier", "weak guard", "(axis.outer == 0)", "(axis.outer == 0) & (axis.size != 5)", "crash"),
    ("decompose-permutation", "value", "op.result_types, values,", "op.result_types, values[:1] * len(values),", None),
    ("decompose-permutation", "type", "full_shape, type_.element_type", "full_shape, INDEX", "invalid-ir"),
    ("decompose-permutation", "permutation", "loops.sorted().map(loops.find)", "loops.map(loops.sorted().find)", None),
    (
        "decompose-permutation",
        "no transpose",
        "when(loops != loops.sorted(),",
        "when(type_.shape != permutation.map(lambda axis: type_.shape[axis]),",
        "miscompile",
    ),
    ("decompose-permutation", "weak guard", "for value in op.operands)", "for value in op.operands[1:])", "crash"),
    ("inline-scalar-operands", "value", "constant_index(result.value)", "constant_index(0)", "miscompile"),
    ("inline-scalar-operands", "type", "indices).result, value)", "indices).result, constant_index(0))", "invalid-ir"),
    ("inline-scalar-operands", "permutation", "value, indices)", f"value, {REVERSED.format('indices')})", "miscompile"),
    ("inline-scalar-operands", "weak guard", "value.type.is_ranked_tensor", "value.type.is_tensor", "invalid-ir"),
    ("expand-rank", "value", "op.type, *operands", "op.type, operands[0], operands[0]", None),
    ("expand-rank", "type", "value.type.element_type)", "I1)", "invalid-ir"),
    ("expand-rank", "permutation", "[1] * extra + value.type.shape", "value.type.shape + [1] * extra", None),
    ("expand-rank", "weak guard", "rank != 0", "rank != 0 or extra == 2", "crash"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "what", "old", "new", "kind"), MUTATIONS, ids=[f"{m[0]}: {m[1]}" for m in MUTATIONS])
def test_a_wrong_rule_is_refuted(rule, what, old, new, kind):
    result = first(mutated(FILES[rule], old, new), rule)
    assert result.verdict == "refuted", result.reason
    assert kind in (None, result.counterexample.kind)


GUARDS = {
    "xori-self": "static-shape",
    "subi-subi-lhs": "static-shape",
    "subui-extended-self": "static-shape",
    "pack-fold-cast": "nonzero-tile",
    "pack-verifier": "nonzero-outer-size",
    "decompose-permutation": "ranked-operands",
}
CONTRADICTION = "op.results[0].type.is_scalar & op.results[0].type.is_vector"


@pytest.mark.parametrize("rule", GUARDS)
def test_a_contradictory_guard_is_vacuous(rule):
    old = f'not guard("{GUARDS[rule]}",'
    condition = "op.num_loops < 0" if rule.startswith("decompose") else CONTRADICTION
    result = first(mutated(FILES[rule], old, f'not guard("never", {condition}) or {old}'), rule)
    assert result.verdict == "vacuous"


@pytest.mark.parametrize(
    ("rule", "old", "condition"),
    [
        ("inline-scalar-operands", "if not scalars:", "op.num_loops < 0"),
        ("expand-rank", "if not all_of(", CONTRADICTION),
    ],
)
def test_a_contradictory_guard_is_vacuous_where_the_guard_only_steers(rule, old, condition):
    result = first(mutated(FILES[rule], old, f'if not guard("never", {condition}) or {old[3:]}'), rule)
    assert result.verdict == "vacuous"

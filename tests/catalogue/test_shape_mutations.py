"""Wrong shape folds are refuted, and the counterexample says where each side took the element from."""

import re

import pytest
from support import first, judged, mutated, verify_json, write_rules

from verify.reproduce.reproducer import lit_test

SLICE_CAST = "return rewriter.create(NAME, op.type, cast.source, *op.lists)"
SHIFTED = "op.offsets.map(lambda offset: folded_sum(offset, 1))"
COMPOSED = "op.permutation.map(lambda axis: inner.permutation[axis])"


def slice_with(offsets="op.offsets", strides="op.strides"):
    return f"return rewriter.create(NAME, op.type, cast.source, {offsets}, op.sizes, {strides})"


MUTATIONS = {
    "an offset off by one": ("tensor/extract_slice.py", "extract-slice-cast", SLICE_CAST, slice_with(SHIFTED), None),
    "a dropped stride": (
        "tensor/extract_slice.py",
        "extract-slice-cast",
        SLICE_CAST,
        slice_with(strides="op.strides.map(lambda stride: when(stride.is_literal, stride, mixed(1)))"),
        None,
    ),
    "a permutation for its inverse": (
        "linalg/transpose.py",
        "transpose-transpose",
        COMPOSED,
        f"invert_permutation({COMPOSED})",
        None,
    ),
    "a dropped encoding": (
        "tensor/creation.py",
        "empty-constant-sizes",
        'return rewriter.create("tensor.cast", op.type, empty.result)',
        "return cast_to(ranked_tensor_type(op.type.shape, op.type.element_type), empty.result)",
        "invalid-ir",
    ),
    "slices that differ": (
        "tensor/extract_slice.py",
        "extract-slice-insert-slice",
        "have_same_lists(op, insert)",
        "(op.sizes == insert.sizes) & (op.strides == insert.strides)",
        "miscompile",
    ),
    "another padding value": ("tensor/pad.py", "pad-pad", " or value != inner_value", "", "miscompile"),
    "a column-major position": (
        "tensor/elements.py",
        "extract-from-elements",
        "in reversed(list(zip(indices, source.type.shape, strict=True)))",
        "in zip(indices, source.type.shape, strict=True)",
        "miscompile",
    ),
    "swapped inputs": (
        "tensor/concat.py",
        "concat-result-type",
        "op.dim, op.inputs).result",
        "op.dim, list(op.inputs)[::-1]).result",
        "miscompile",
    ),
    "two dynamic sizes": (
        "tensor/reassociative.py",
        "expand-collapse",
        "op.type.shape.count(is_dynamic) < 2",
        "op.type.shape.count(is_dynamic) < 3",
        "miscompile",
    ),
    "another layout": (
        "linalg/unpack.py",
        "unpack-pack",
        " or not have_same_layout(pack, op)",
        " or pack.tiles != op.tiles",
        "miscompile",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("what", MUTATIONS)
def test_a_wrong_shape_fold_is_refuted(what):
    file, rule, old, new, kind = MUTATIONS[what]
    result = first(mutated(file, old, new), rule)
    assert result.verdict == "refuted", result.reason
    assert kind in (None, result.counterexample.kind)


def test_a_miscompile_names_the_first_element_that_differs_and_its_origins():
    result = first("""
    @pattern("tensor.extract_slice")
    def rule(op, rewriter):
        if op.type.rank != 1 or op.source.type.rank != 1 or not op.sizes[0].is_constant_equal_to(2):
            return None
        if not op.source.type.shape.contains(3) & is_zero(op.offsets[0]) & op.strides[0].is_constant_equal_to(2):
            return None
        return rewriter.create("tensor.extract_slice", op.type, op.source, op.offsets, op.sizes, [1])
    """)
    last = result.counterexample.execution[-1]
    assert re.fullmatch(
        r"they first differ at \[1\]: the source has \S+ from %x\[2\], and the target \S+ from %x\[1\]", last
    )
    assert f"// {last}" in lit_test(result)


def test_the_contents_of_an_empty_tensor_may_be_anything_but_poison():
    rule = """
    @pattern("tensor.cast")
    def rule(op, rewriter):
        empty = op.source.defining_op("tensor.empty")
        if empty is not None and op.type.has_static_shape & op.type.element_type.is_signless_integer:
            return rewriter.constant({}(op.type))
    """
    assert first(rule.format("zero_attr")).verdict == "proved"
    assert first(rule.format("poison_attr"), max_rank=0).verdict != "proved"


def test_one_choice_of_an_empty_tensor_serves_all_its_reads():
    result = first("""
    @fold("arith.subi")
    def rule(op):
        a, b = op.lhs.defining_op("tensor.extract"), op.rhs.defining_op("tensor.extract")
        if a and b and a.tensor == b.tensor and a.tensor.type.rank == 0 and a.tensor.defining_op("tensor.empty"):
            return integer_attr(op.type, 1) if op.type.is_index else None
    """)
    assert result.verdict != "proved"


def test_a_body_must_not_run_where_the_source_did_not_run_it():
    result = first("""
    @pattern("tensor.extract")
    def rule(op, rewriter):
        pad = op.tensor.defining_op("tensor.pad")
        if pad is not None and pad.constant_padding_value is None:
            inline_body(pad.body, op.indices)
            return op.updated(tensor=cast_to(op.tensor.type, op.tensor))
    """)
    assert result.verdict not in ("proved", "error")


USER = """
@pattern("tensor.cast")
def rule(op, rewriter):
    read = only_user(op, "tensor.extract")
    if read is None or not op.source.type.has_rank:
        return None
    if not guard("runs", always_runs(read)) or not guard("early", read.indices.all(lambda index: index.dominates(op))):
        return None
    return rewriter.replace(read, rewriter.create("tensor.extract", op.source, read.indices))
"""


def test_a_user_may_never_run_and_its_operands_may_come_late():
    own, unconditional, early = judged(USER)
    assert own.verdict == "proved"
    assert unconditional.counterexample.kind == "miscompile"
    assert "scf.if %runs" in lit_test(unconditional)
    assert (early.counterexample.kind, early.counterexample.latent) == ("invalid-ir", False)
    assert "func.call_indirect" in lit_test(early)


def test_max_rank_moves_the_bound(tmp_path):
    rules = write_rules(
        tmp_path / "rank.py",
        """
        @fold("tensor.insert")
        def rule(op):
            return op.dest if op.type.rank > 4 else op.updated(dest=op.dest)
        """,
    )
    status, [result] = verify_json("check", rules)
    assert (status, result["scope"]["rank"]) == (0, "0 to 4")
    status, [result] = verify_json("check", rules, "--max-rank", "5")
    assert (status, result["kind"], result["scope"]["rank"]) == (1, "miscompile", "0 to 5")


def test_a_lowered_bound_does_not_dispute_a_bug_that_needs_more_axes():
    status, results = verify_json("all", "-k", "tensor.extract-slice-constant-operands", "--max-rank", "1")
    [result] = [each for each in results if each["without_guard"] == "same-axes"]
    assert (status, result["reason"]) == (0, "the guard is not needed at these ranks")

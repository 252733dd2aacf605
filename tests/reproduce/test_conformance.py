"""`verify conform` passes faithful encodings, and fails on each way of being unfaithful."""

import pytest
from support import compiler_for, tool, write_rules
from support.forked import verify, verify_json

from verify.frontends.rules.results import Example, Program
from verify.reproduce.observing import Observer
from verify.toolchain.batch import Failed, run_batch
from verify.toolchain.dataflow import dataflow

RULES = """
def is_static_type(op):
    return op.type.is_scalar | op.type.has_static_shape


def subi_self(name, condition):
    @fold("arith.subi", name=name)
    def rule(op):
        return zero_attr(op.type) if condition(op) and op.lhs == op.rhs else None


def negation(name, flags):
    @pattern("arith.subi", name=name)
    def rule(op, rewriter):
        inner = op.lhs.defining_op("arith.subi")
        if inner is None or inner.lhs != op.rhs:
            return None
        if not guard("static-shape", is_static_type(inner.rhs), missing_in=UP_TO_22):
            return None
        return rewriter.create("arith.subi", rewriter.constant(zero_attr(inner.rhs.type)), inner.rhs, *flags(op, inner))
"""

NARROWER_FOLD = "subi_self('r', lambda op: is_static_type(op) and {})"
XORI_SELF = """
@fold("arith.xori")
def xori_self(op):
    if op.lhs == op.rhs and guard("static-shape", is_static_type(op), missing_in={}):
        return zero_attr(op.type)
"""


@pytest.fixture
def conform(tmp_path):
    def run(text, *options):
        file = write_rules(tmp_path / "rules.py", f"{RULES}\n{text}\n")
        status, results = verify_json("conform", file, "-j1", "--mlir-opt", tool("mlir-opt-22"), *options)
        return status, results[0]

    return run


@pytest.mark.compiler
@pytest.mark.parametrize(
    "text",
    [
        "subi_self('r', is_static_type)",
        "negation('r', lambda op, inner: [op.overflow_flags & inner.overflow_flags])",
        XORI_SELF.format("UP_TO_22"),
    ],
    ids=["fold", "pattern", "with-a-known-fault"],
)
def test_a_faithful_encoding_agrees(conform, text):
    status, result = conform(text)
    assert (status, result["verdict"], result["difference"]) == (0, "agreeing", None)
    assert result["inputs"]["fired"] > 0
    assert result["paths_reached"] == result["paths"]


@pytest.mark.compiler
@pytest.mark.parametrize(
    ("text", "reason", "shown"),
    [
        (NARROWER_FOLD.format("guard('wide', op.type.element.width != 13)"), "the rule declines", "i13"),
        (NARROWER_FOLD.format("op.type.element.width != 13"), "the rule declines", "i13"),
        (XORI_SELF.format("()"), "a guard stops the rule, and the compiler fails", "?"),
        ("subi_self('r', lambda op: True)", "the compiler leaves the op alone", "?"),
        ("negation('r', lambda op, inner: [])", "the compiler's result is not the rule's", "overflow<"),
        (
            "@pattern('arith.subi')\ndef r(op, rewriter):\n"
            "    return rewriter.create('arith.muli', op.lhs, rewriter.constant(zero_attr(op.type)))"
            " if op.lhs != op.rhs and op.type.is_scalar else None",
            "the rule rewrites, and the compiler does not",
            "arith.subi",
        ),
    ],
    ids=["extra-guard", "extra-condition", "guard-that-upstream-lacks", "missing-guard", "sound-result", "invented"],
)
def test_an_unfaithful_encoding_differs(conform, text, reason, shown):
    status, result = conform(text)
    assert (status, result["verdict"]) == (1, "differing")
    assert reason in result["reason"]
    assert shown in result["difference"]["input"]


@pytest.mark.compiler
def test_a_rewrite_that_only_ends_like_the_compilers_is_not_confirmed(conform):
    status, result = conform("""
@pattern("arith.subi")
def through_xori(op, rewriter):
    if op.lhs == op.rhs and is_static_type(op):
        return rewriter.create("arith.xori", op.lhs, op.lhs)
""")
    assert (status, result["verdict"], result["inputs"]["fired"]) == (3, "not-reached", 0)


DECLINING = {
    "invalid-ir": ("xori", "op.lhs == op.rhs and is_static_type(op)", "zero_attr(op.type)", "its output is invalid"),
    "crash": ("addui_extended", "is_zero(op.rhs) and op.lhs.type.is_scalar", "op.lhs, zero_attr(I1)", "SIGSEGV"),
}


@pytest.mark.compiler
@pytest.mark.parametrize(("op", "condition", "result", "how"), DECLINING.values(), ids=DECLINING)
def test_a_failure_that_no_rule_predicts_differs(conform, op, condition, result, how):
    status, found = conform(f"@fold('arith.{op}')\ndef r(op):\n    if {condition}:\n        return {result}")
    assert (status, found["verdict"]) == (1, "differing")
    assert f"the rule declines, and the compiler fails: {how}" in found["reason"]
    assert found["difference"] == found["differences"][0]


@pytest.mark.compiler
def test_every_such_input_is_shown(conform, tmp_path):
    _, found = conform("""
@fold("arith.xori")
def r(op):
    if op.lhs != op.rhs:
        return None
    if op.type.element.width == 13:  # Another path, and so another input.
        return zero_attr(op.type) if is_static_type(op) else None
    return zero_attr(op.type) if is_static_type(op) else None
""")
    inputs = [each["input"] for each in found["differences"]]
    assert len(set(inputs)) == found["inputs"]["differing"] > 1
    printed = verify("conform", tmp_path / "rules.py", "-j1", "--mlir-opt", tool("mlir-opt-22")).stdout
    assert all(text.partition("\n")[0] in printed for text in inputs)


# The compiler fails in the fold of `xori(x, x)`, which is not the op that these rules match.
OF_AN_OPERAND = """
@fold("arith.andi")
def r(op):
    inner = op.lhs.defining_op("arith.xori")
    if inner is not None and inner.lhs == inner.rhs and is_static_type(op):
        return zero_attr(op.type)
"""
AFTER_A_REWRITE = """
@pattern("arith.xori")
def r(op, rewriter):
    inner = op.lhs.defining_op("arith.andi")
    if inner is not None and inner.lhs == inner.rhs and inner.lhs == op.rhs:
        return rewriter.create("arith.xori", op.rhs, op.rhs)
"""
AFTER_TWO_FOLDS = """
@fold("arith.xori")
def r(op):
    inner = op.lhs.defining_op("arith.andi")
    if inner is not None and inner.lhs == inner.rhs and inner.lhs == op.rhs and is_static_type(op):
        return zero_attr(op.type)

@fold("arith.andi")
def andi_self(op):
    return op.lhs if op.lhs == op.rhs else None
"""


@pytest.mark.compiler
@pytest.mark.parametrize("text", [OF_AN_OPERAND, AFTER_A_REWRITE, AFTER_TWO_FOLDS], ids=["operand", "target", "later"])
def test_a_failure_in_another_fold_needs_a_rule_that_predicts_it(conform, text):
    def failures(*rules):
        _, found = conform("".join(rules), "-k", "arith.r")
        return [each["input"] for each in found["differences"] if "the compiler fails" in each["reason"]]

    assert any("?" in each for each in failures(text))
    assert failures(text, XORI_SELF.format("()"))
    assert failures(text, XORI_SELF.format("UP_TO_22")) == []


@pytest.mark.compiler
def test_a_pattern_of_another_pass_predicts_nothing(conform):
    other = """
@pattern("arith.xori", flags="--cse")
def other(op, rewriter):
    return rewriter.constant(zero_attr(op.type))
"""
    assert "the compiler fails" in conform(OF_AN_OPERAND + other, "-k", "arith.r")[1]["reason"]


@pytest.mark.compiler
def test_a_pass_that_refuses_its_input_has_not_broken_down():
    example = Example((("%x", "tensor<?xi8>"),), Program((), (("%x", "tensor<?xi8>"),)), None, {})
    observer = Observer(compiler_for("mlir-opt-22"), ["--transform-interpreter"])
    assert isinstance(observer[example].after, Failed)
    assert observer.breakdown(example) is None


@pytest.mark.compiler
def test_a_rule_of_ones_own_that_never_fires_is_unchecked_beside_one_that_agrees(tmp_path):
    never = "@fold('arith.ori')\ndef never(op):\n    return None"
    text = f"{RULES}\nsubi_self('r', is_static_type)\n{never}"
    status, results = verify_json("conform", write_rules(tmp_path / "r.py", text), "--mlir-opt", tool("mlir-opt-22"))
    assert (status, results[0]["verdict"]) == (3, "agreeing")


@pytest.mark.compiler
def test_a_rule_of_ones_own_is_unchecked_by_a_build_without_its_dialect(conform):
    status, result = conform("@fold('index.sub')\ndef r(op):\n    return op.lhs", "--mlir-opt", tool("iree-opt"))
    assert (status, result["verdict"], result["reason"]) == (3, "not-reached", "this build lacks the index dialect")


@pytest.mark.compiler
def test_a_rule_of_the_catalogue_may_be_hidden_by_others():
    status, [result] = verify_json("conform", "-k", "tensor.reshape-reshape", "--mlir-opt", tool("mlir-opt-22"))
    assert (status, result["verdict"]) == (0, "not-reached")


@pytest.mark.compiler
def test_the_text_shows_the_input_and_both_results(tmp_path):
    file = write_rules(tmp_path / "rules.py", f"{RULES}\nnegation('r', lambda op, inner: [])")
    done = verify("conform", file, "--mlir-opt", tool("mlir-opt-22"))
    assert done.returncode == 1
    for part in ("difference in r:", "\non\n", "\nthe rule gives\n", "\nthe compiler gives\n", "1 rule: 1 differing."):
        assert part in done.stdout


@pytest.mark.compiler
def test_a_broken_rule_is_an_error(conform):
    status, result = conform("subi_self('r', lambda op: op.no_such_field)")
    assert (status, result["verdict"]) == (2, "error")


@pytest.mark.compiler
def test_a_release_without_the_rules_leaves_nothing_to_check(conform):
    status, result = conform("@fold('arith.subi', releases=19)\ndef old(op):\n    return op.lhs")
    assert (status, result["verdict"]) == (2, "not-applicable")


def test_a_missing_compiler_is_reported():
    done = verify("conform", "--mlir-opt", "no-such-mlir-opt")
    assert (done.returncode, done.stderr) == (2, "Error: no such compiler: no-such-mlir-opt\n")


def function(body, type_="i8"):
    return f"func.func @probe(%x: {type_}, %y: {type_}) -> {type_} {{\n{body}\nreturn %r : {type_}\n}}\n"


@pytest.mark.compiler
def test_a_crash_or_an_error_does_not_hide_the_rest_of_a_batch():
    good = [function(f"%r = arith.{op} %x, %y : i8") for op in ("addi", "subi")]
    crashing = function("%p = ub.poison : i8\n%r, %o = arith.addui_extended %p, %x : i8, i1")
    invalid = function("%r = arith.addf %x, %y : i8")
    outputs = run_batch(compiler_for("mlir-opt-22"), [good[0], crashing, invalid, good[1]], ["--canonicalize"])
    assert "arith.addi" in outputs[good[0]]
    assert "arith.subi" in outputs[good[1]]
    assert outputs[crashing].crashed
    assert isinstance(outputs[invalid], Failed)
    assert not outputs[invalid].crashed


@pytest.mark.compiler
def test_dataflow_ignores_names_order_and_dead_code_and_nothing_else():
    bodies = [
        "%a = arith.constant 2 : i8\n%r = arith.subi %x, %a : i8",
        "%dead = arith.constant 3 : i8\n%b = arith.constant 2 : i8\n%r = arith.subi %x, %b : i8",
        "%a = arith.constant 3 : i8\n%r = arith.subi %x, %a : i8",
        "%a = arith.constant 2 : i8\n%r = arith.subi %x, %a overflow<nsw> : i8",
        "%a = arith.constant 2 : i8\n%r = arith.subi %a, %x : i8",
        "%a = arith.constant 2 : i8\n%r = arith.subi %y, %a : i8",
    ]
    first, *rest = map(dataflow, run_batch(compiler_for("mlir-opt-22"), map(function, bodies)).values())
    assert [flow.exact == first.exact for flow in rest] == [True, False, False, False, False]
    assert [flow.outline == first.outline for flow in rest] == [True, True, True, False, False]

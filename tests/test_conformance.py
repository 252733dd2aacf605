"""`verify conform` passes faithful encodings, and fails on each way of being unfaithful."""

import pytest
from forked import verify, verify_json
from support import compiler_for, tool, write_rules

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


def test_a_rewrite_that_only_ends_like_the_compilers_is_not_confirmed(conform):
    status, result = conform("""
@pattern("arith.subi")
def through_xori(op, rewriter):
    if op.lhs == op.rhs and is_static_type(op):
        return rewriter.create("arith.xori", op.lhs, op.lhs)
""")
    assert (status, result["verdict"], result["inputs"]["fired"]) == (0, "not-reached", 0)


def test_the_text_shows_the_input_and_both_results(tmp_path):
    file = write_rules(tmp_path / "rules.py", f"{RULES}\nnegation('r', lambda op, inner: [])")
    done = verify("conform", file, "--mlir-opt", tool("mlir-opt-22"))
    assert done.returncode == 1
    for part in ("difference in r:", "\non\n", "\nthe rule gives\n", "\nthe compiler gives\n", "1 rule: 1 differing."):
        assert part in done.stdout


def test_a_broken_rule_is_an_error(conform):
    status, result = conform("subi_self('r', lambda op: op.no_such_field)")
    assert (status, result["verdict"]) == (2, "error")


def test_a_release_without_the_rules_leaves_nothing_to_check(conform):
    status, result = conform("@fold('arith.subi', releases=19)\ndef old(op):\n    return op.lhs")
    assert (status, result["verdict"]) == (2, "not-applicable")


def test_a_missing_compiler_is_reported():
    done = verify("conform", "--mlir-opt", "no-such-mlir-opt")
    assert (done.returncode, done.stderr) == (2, "Error: no such compiler: no-such-mlir-opt\n")


def function(body, type_="i8"):
    return f"func.func @probe(%x: {type_}, %y: {type_}) -> {type_} {{\n{body}\nreturn %r : {type_}\n}}\n"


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

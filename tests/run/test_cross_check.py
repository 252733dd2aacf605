"""`--cross-check` counts what cvc5 confirms, and makes an error of what it disputes."""

import subprocess
import sys
from collections import Counter

import pytest
from support import first
from support.forked import verify, verify_json

from verify.base.errors import Location
from verify.frontends.rules.results import CrossCheck, Detail, Result, RuleInfo
from verify.prove.results import Verdict
from verify.run.cross_check import cross_checked
from verify.smt.solvers.query import Query

PROVED = Result(RuleInfo("rule", Location("rule.py", 1)), Verdict.PROVED)
RULE = "arith.subi-subi-lhs"
X = "(declare-fun x () Int)(declare-fun y () Int)(declare-fun z () Int)"
UNSATISFIABLE = Query("test", "QF_UFLIA", f"{X}(assert (< x x))")
TWO_AND_THREE = """
@fold("arith.addf")
def rule(op):
    a, b = float_constant(op.lhs), float_constant(op.rhs)
    if a is not None and b is not None and op.type.is_scalar & a.is_exactly(2.0) & b.is_exactly(3.0):
        return float_attr(op.type, 5.0)
"""


def test_every_query_of_a_proof_is_sent():
    status, (own, *variants) = verify_json("show", RULE, "--cross-check")
    queries = verify("show", RULE, "--smt2").stdout.count("(check-sat)")
    assert queries > 0
    assert (status, own["verdict"]) == (0, "proved")
    assert own["cross_check"] == {"confirmed": queries, "undecided": 0, "disputed": 0}
    assert all(variant["cross_check"] is None for variant in variants)


@pytest.mark.parametrize("keyword", ["arith.subf-", "arith.divui-constants", "index.cmp-constants"])
def test_a_slice_of_the_catalogue_is_confirmed(keyword):
    status, results = verify_json("all", "-k", keyword, "--cross-check")
    counts = sum((Counter(result["cross_check"]) for result in results), Counter())
    assert (status, counts["disputed"]) == (0, 0)
    assert counts["confirmed"] >= max(0.8 * counts.total(), 1)


def test_a_query_in_the_ieee_theory_is_taken():
    result = first(TWO_AND_THREE, detail=Detail.QUERIES)
    [query] = [query for query in result.queries if query.logic == "QF_FPBV"]
    assert cross_checked(PROVED, query).verdict is Verdict.PROVED


def test_the_summary_gives_the_counts():
    assert "cvc5 confirmed" in verify("all", "-k", RULE, "--cross-check").stdout.splitlines()[-1]


@pytest.mark.parametrize(
    ("commands", "reason"),
    [
        (f"{X}(assert (< x y))", "finds a model"),
        (f"{X}(assert (bvsmul_noovfl x y))", "rejects"),
        (f"{X}(assert (< (* x x) (* y y)))(assert (= (* x y) 7))", "rejects"),
    ],
    ids=["satisfiable", "not-standard", "outside-its-logic"],
)
def test_a_disputed_query_is_an_error_whatever_follows(commands, reason):
    result = cross_checked(cross_checked(PROVED, Query("test", "QF_UFLIA", commands)), UNSATISFIABLE)
    assert (result.verdict, result.cross_check) == (Verdict.ERROR, CrossCheck(confirmed=1, disputed=1))
    assert reason in result.reason


def test_an_undecided_query_is_not_confirmed():
    cubes = f"{X}(assert (and (> x 0) (> y 0) (= (+ (* x x x) (* y y y)) (* z z z))))"
    result = cross_checked(PROVED, Query("test", "QF_UFNIA", cubes))
    assert (result.verdict, result.cross_check) == (Verdict.PROVED, CrossCheck(undecided=1))


@pytest.mark.parametrize("sort", ["5 11", "8 8"], ids=["f16", "bf16"])
def test_small_floats_are_taken(sort):
    query = Query("test", "QF_FP", f"(declare-fun x () (_ FloatingPoint {sort}))(assert (fp.lt x (fp.neg (fp.abs x))))")
    assert cross_checked(PROVED, query).cross_check == CrossCheck(confirmed=1)


def test_a_missing_cvc5_names_the_extra():
    without_cvc5 = "import sys; sys.modules['cvc5'] = None; from verify.cli.main import main; main()"
    command = [sys.executable, "-c", without_cvc5, "all", "--cross-check"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "`pip install cvc5`" in done.stderr

"""The report beside an exported test says what the run has shown, and no more."""

import re
import subprocess

import pytest
from attrs import evolve
from support import compiler_for, tool, write_rules
from support.ci import CHANGED, KEPT
from support.forked import verify, verify_json

from verify.base.errors import Location
from verify.base.faults import Fault
from verify.frontends.functions.commands import Command, Stage
from verify.frontends.functions.results import FunctionResult
from verify.prove.results import Finding, Verdict
from verify.report.export import export_functions
from verify.report.markdown import prose, span
from verify.report.root_causes import FINDINGS
from verify.reproduce.exhibits import Exhibitor

MARKUP = "`` ` <b>[x](y) @all\n# Heading ````"


def blocks(report, language):
    return [text for _, text in re.findall(rf"(?ms)^(`{{4,}}){language}\n(.*?)\n\1$", report)]


def report_of(folder, result):
    return (folder / result["faults"][0]["report"]).read_text()


def test_a_rule_claims_no_run_or_search(tmp_path):
    write_rules(tmp_path / "r.py", '@fold("arith.andi", upstream="AndIOp::fold")\ndef r(op):\n    return op.lhs')
    _, [result] = verify_json("check", "r.py", "--export", "out", "-j1", cwd=tmp_path)
    report = report_of(tmp_path, result)
    assert report.startswith("# Miscompile in `arith.r`\n")
    for part in ("`AndIOp::fold`, as modelled at `r.py:", "**Compilers:** none was run", "**Upstream:** not searched"):
        assert part in report
    assert re.search(r"\*\*Right:\*\* `the source gives .*`\n- \*\*Wrong:\*\* `the target gives ", report)
    assert re.search(r"- \[ \] Try it on .*`main`.*\n- \[ \] Search the tracker", report)
    assert "## Guard" not in report
    assert (tmp_path / result["counterexample"]).read_text().endswith(blocks(report, "mlir")[0] + "\n")


def test_a_suggested_guard_and_a_known_report_are_given(tmp_path):
    _, [_, variant] = verify_json("all", "-k", "arith.xori-self", "--suggest", "--export", "out", "-j1", cwd=tmp_path)
    report = report_of(tmp_path, variant)
    assert blocks(report, "cpp") == [variant["suggested_guard"]]
    assert "**Upstream:** [llvm#212072](" in report


def test_without_export_there_is_no_report():
    _, [_, variant] = verify_json("all", "-k", "arith.xori-self", "-j1")
    assert variant["faults"][0]["report"] is None


@pytest.mark.compiler
def test_the_command_of_a_pass_shows_the_wrong_function_and_the_folder_still_opens(tmp_path):
    on_22 = ("--mlir-opt", tool("mlir-opt-22"))
    test = FINDINGS / "scf-peel-front-zero-trips.mlir"
    _, [result] = verify_json("opt", test, "--export", "out", "-j1", *on_22, cwd=tmp_path)
    report = report_of(tmp_path, result)
    for part in ("**Compilers:** 22 shows it\n", "**Input:** `%n = 0`", "**Wrong:** `the target gives 1`", "on `main`"):
        assert part in report
    [command], [_, wrong] = blocks(report, "sh"), blocks(report, "mlir")
    ran = subprocess.check_output(command.replace("mlir-opt", on_22[1]), shell=True, cwd=tmp_path / "out", text=True)
    assert " ".join(wrong.replace("@target", "@f").split()) in " ".join(ran.split())
    assert [each["verdict"] for each in verify_json("replay", "out", *on_22, cwd=tmp_path)[1]] == ["reproduced"]
    assert [each["verdict"] for each in verify_json("opt", "out", "-j1", *on_22, cwd=tmp_path)[1]] == ["refuted"]


@pytest.mark.compiler
def test_two_functions_blame_no_compiler(tmp_path):
    for name, form in (("a.mlir", KEPT), ("b.mlir", CHANGED)):
        (tmp_path / name).write_text(form.format("f"))
    options = ("--export", "out", "-j1", "--mlir-opt", tool("mlir-opt-22"))
    report = report_of(tmp_path, verify_json("tv", "a.mlir", "b.mlir", *options, cwd=tmp_path)[1][0])
    assert "**Compilers:** none was run" in report
    assert blocks(report, "sh") == []
    assert re.findall(r"func\.func @(source|target)", blocks(report, "mlir")[0]) == ["source", "target"]


@pytest.mark.compiler
@pytest.mark.parametrize(
    ("kind", "where", "expected"),
    [
        (Fault.CRASH, "mlir::Op<T>::fold", "**Where:** `mlir::Op<T>::fold`, the innermost"),
        (Fault.HANG, "", "# Hang in `@f`, under `--canonicalize`"),
        (Fault.NO_CONVERGENCE, "", "**Right:** `the rewrites come to an end`"),
    ],
)
def test_a_compiler_that_fails(tmp_path, kind, where, expected):
    result = FunctionResult("f", Location("a.mlir", 1), Verdict.REFUTED, command=Command((Stage(("--canonicalize",)),)))
    result = evolve(result, code=KEPT.format("f"), where=where, faults=(Finding(kind=kind, reason="it fails"),))
    [[(test, _)]] = export_functions([result], tmp_path, Exhibitor(compiler_for("mlir-opt-22")))
    report = test.with_suffix(".md").read_text()
    assert expected in report
    assert ("Find the function" in report) == (not where)
    assert "**Needs:**" not in report


def test_a_users_words_stay_in_code(tmp_path):
    rule = f"""
@fold("arith.addi", upstream={MARKUP!r})
def r(op):
    return op.lhs if guard("g", False, missing_in=22, report={MARKUP!r}) else None
"""
    verify("check", write_rules(tmp_path / "r.py", rule).name, "--export", "out", "-j1", cwd=tmp_path)
    [report] = (path.read_text() for path in (tmp_path / "out").glob("*.md"))
    assert report.count(span(MARKUP)) == 2
    assert not re.search("<b>|@all|Heading", report.replace(span(MARKUP), ""))


def test_a_span_outlasts_the_ticks_in_it_and_prose_escapes_the_rest():
    assert span("`a`` *\n") == "``` `a`` *\\n ```"
    assert prose(f"*x* {span('`<a>')} `[b]` ` <c>") == r"\*x\* `` `<a> `` `[b]` \` \<c\>"

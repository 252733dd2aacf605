"""`verify check FILE.cpp`: its reports, and what it makes of bad input."""

import json

import pytest
from support.cpp import HEAD, fold, judged_cpp, line_of, pattern, write_tree
from support.forked import verify, verify_json
from support.patterns import compiler_22

pytestmark = pytest.mark.compiler

ZERO = """static Attribute zeroOf(Type type) {
  return Builder(type.getContext()).getZeroAttr(type);
}
""" + fold(
    "arith::XOrIOp", "  Type own = getType();\n  if (getLhs() == getRhs())\n    return zeroOf(own);\n  return {};"
)


@pytest.fixture
def check(tmp_path):
    def run(text, *options, head=HEAD, command=verify):
        write_tree(tmp_path, {"my folds.cpp": head + text})
        return command("check", "my folds.cpp", "--mlir-opt", compiler_22(), *options, cwd=tmp_path)

    return run


def test_a_fault_has_its_line_its_calls_and_its_branches(check, tmp_path):
    crash, call, test = (line_of(ZERO, part) for part in ("return Builder", "return zeroOf", "if (getLhs"))
    done = check(ZERO, "--sarif", "out.sarif", "--export", "out")
    assert done.returncode == 1
    for line in (
        f"my folds.cpp:{crash}: crash in XOrIOp::fold",
        "  %0 = arith.xori %x, %x : tensor<?xi8>",
        f"  called from my folds.cpp:{call}, in XOrIOp::fold",
        f"  my folds.cpp:{test}: `getLhs() == getRhs()` is true",
    ):
        assert line in done.stdout.split("\n")
    [result] = json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]
    flow = result["codeFlows"][0]["threadFlows"][0]["locations"]
    assert [each["location"]["physicalLocation"]["region"]["startLine"] for each in flow] == [test, call, crash]
    _, [replayed] = verify_json("replay", "out", "--mlir-opt", compiler_22(), cwd=tmp_path)
    assert (replayed["name"], replayed["verdict"]) == ("XOrIOp::fold", "reproduced")
    [report] = (tmp_path / "out").glob("*.md")
    assert f"**Where:** `zeroOf`, at `my folds.cpp:{crash}`" in report.read_text()


NARROWS = (
    pattern(
        "Narrow",
        "tensor::BitcastOp",
        """auto inner = op.getSource().getDefiningOp<tensor::BitcastOp>();
    if (!inner) return failure();
    Type type = op.getType();
    rewriter.replaceOpWithNewOp<tensor::BitcastOp>(op, type, inner.getSource());
    return success();""",
    )
    .replace(" op", " outer")
    .replace("(op", "(outer")
)


@pytest.mark.parametrize(("text", "name"), [(ZERO, "own"), (NARROWS, "inner")])
def test_a_suggested_guard_uses_the_functions_names_and_mends_it(check, tmp_path, text, name):
    _, [result] = check(text, "--suggest", "--export", "out", command=verify_json)
    guard, line = result["suggestion"]["cpp"], int(result["suggestion"]["before"].rpartition(":")[2])
    assert name in guard
    reports = [(tmp_path / each["report"]).read_text() for each in result["faults"]]
    assert [guard in each for each in reports] == [True, *[False] * (len(reports) - 1)]
    assert f"Put this before `my folds.cpp:{line}`" in reports[0]
    lines = (HEAD + text).split("\n")
    lines[line - 1] = f"{{ {guard} {lines[line - 1]} }}"
    assert judged_cpp("\n".join(lines).removeprefix(HEAD)).verdict == "proved"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("(", " /* ü 注 */ (\n").replace(";", "\n;\n"),
    ],
    ids=["bom-and-crlf", "layout"],
)
def test_how_a_file_is_saved_changes_no_verdict(check, saved):
    status, [result] = check(saved(HEAD + ZERO), head="", command=verify_json)
    assert (status, [each["reason"] for each in result["faults"]]) == (
        1,
        [each.reason for each in judged_cpp(ZERO).faults],
    )


BOMB = "#define M0 1\n" + "".join(f"#define M{n + 1} M{n} + M{n}\n" for n in range(60))
BAD = {
    "missing-semicolon": (fold("arith::AddIOp", "Value v = getLhs()\nreturn v;"), "Value v", 2, "syntax error"),
    "missing-brace": (fold("arith::AddIOp", "if (true) {\nreturn {};"), "OpFoldResult", 2, "this `{` has no partner"),
    "missing-parenthesis": (fold("arith::AddIOp", "return getLhs(;"), "return", 2, "this `(` has no partner"),
    "open-comment": ("/* never closed\n", "/*", 2, "this comment has no end"),
    "macro-bomb": (BOMB + fold("arith::AddIOp", "int n = M60;"), "int n", 2, "expand to more than"),
    "recursion": (
        "static Value f(Value v) { return f(v); }\n" + fold("arith::AddIOp", "return f(getLhs());"),
        "static",
        3,
        "recurses without end",
    ),
    "endless-loop": (fold("arith::AddIOp", "for (;;) {}"), "for", 3, "does not end"),
}


@pytest.mark.parametrize("name", BAD)
def test_bad_input_is_named_with_its_line(check, name):
    text, culprit, status, message = BAD[name]
    done = check(text)
    assert (done.returncode, "Traceback" in done.stderr) == (status, False)
    assert any(
        f"my folds.cpp:{line_of(text, culprit)}:" in line and message in line for line in done.stdout.split("\n")
    )


def test_a_file_without_folds(check):
    done = check("int main() {}\n")
    assert (done.returncode, "no folds here" in done.stdout) == (2, True)


def test_a_missing_header_is_named_and_so_is_what_it_would_have_declared(check):
    done = check('#include "acme/Gone.h"\n' + fold("arith::AddIOp", "return gone(getLhs());"))
    assert done.returncode == 3
    assert (
        f"my folds.cpp:{line_of('#include .', '#include .')}: the header acme/Gone.h was not found; -I adds"
        in done.stderr
    )
    assert "gone: its source was not found" in done.stdout


def test_the_cache_notices_an_edit_to_a_header(check, tmp_path):
    text = '#include "which.h"\n' + fold(
        "arith::AddIOp", "return getType().isInteger(8) && matchPattern(getRhs(), which()) ? getLhs() : Value();"
    )
    seen = []
    for matcher in ("m_Zero", "m_Zero", "m_One"):
        write_tree(tmp_path, {"which.h": f"inline auto which() {{ return mlir::{matcher}(); }}"})
        _, [result] = check(text, command=verify_json)
        seen.append((result["verdict"], result["seconds"] == 0))
    assert seen == [("proved", False), ("proved", True), ("refuted", False)]

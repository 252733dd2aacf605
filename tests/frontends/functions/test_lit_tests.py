"""`verify opt` on lit tests, and both it and `verify tv` on bytecode and standard input."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, compiler_for, tool, verify, verify_json
from test_opt import CRASHING, FOLDED, INVALID, KEPT, WRONG

pytestmark = pytest.mark.compiler

CASES = ROOT / "tests" / "cases" / "lit"
UNKNOWN_OP = "func.func @bad() { oops }\n"
PRINTS = "module attributes" + (CASES / "pass-prints.mlir").read_text().partition("module attributes")[2]


def checked(folder, *arguments):
    """The exit status, and for each file its verdicts and why anything was skipped."""
    done = verify("opt", "--mlir-opt", tool("mlir-opt-22"), "--json", "-j1", *arguments, cwd=folder)
    assert "Traceback" not in done.stderr
    report, found = json.loads(done.stdout), {}
    for each in report["results"]:
        verdict = (each["kind"] or each["verdict"]) + " (expected)" * each["expected"]
        found.setdefault(Path(each["location"]).stem, []).append(verdict)
    for each in report["skipped"]:
        found.setdefault(Path(each["location"]).stem, []).append(f"skipped: {each['reason']}")
    return done.returncode, found


def suite(folder, tests):
    for name, text in tests.items():
        (folder / f"{name}.mlir").write_text(text, encoding="utf-8")
    return checked(folder, ".")[1]


def test_the_tests_that_once_got_a_wrong_verdict():
    assert checked(CASES, ".")[1] == {
        "commented-marker": ["proved", "proved"],
        "end": ["unchanged"],
        "flag-with-value": ["proved"],
        "if-asserts": ["unchanged", "skipped: lit would not run a branch of the RUN line: %if asserts"],
        "pass-prints": ["proved", "unchanged"],
        "prose-comment": ["miscompile", "unchanged"],
        "requires": ["skipped: lit would not run the test: REQUIRES: asserts"],
        "tee": ["unchanged", "miscompile"],
        "temp-file": ["unchanged", "miscompile"],
        "unsupported": ["skipped: lit would not run the test: UNSUPPORTED: true"],
        "xfail": ["miscompile (expected)"],
    }


@pytest.mark.parametrize(("name", "status"), [("requires", 0), ("xfail", 0), ("tee", 1)])
def test_exit_status(name, status):
    assert checked(CASES, f"{name}.mlir")[0] == status


def test_a_failure_is_excused_only_where_the_test_asks_for_it(tmp_path):
    split, may_fail = "// -----\n", "skipped: the RUN line lets the compiler fail"
    expecting, expected = "// expected-error @+1 {{oops}}\n" + UNKNOWN_OP, "skipped: the chunk expects diagnostics"
    run = "mlir-opt %s -canonicalize -split-input-file"
    tests = {
        "not": f"// RUN: not {run}\n{UNKNOWN_OP}{split}{INVALID}{split}{CRASHING}{split}{WRONG}",
        "not-crash": f"// RUN: not --crash {run}\n{CRASHING}",
        "not-flag": f"// RUN: not mlir-opt %s -no-such-pass\n{KEPT}",
        "or": f"// RUN: {run} || true\n{UNKNOWN_OP}",
        "semicolon": f"// RUN: {run}; true\n{UNKNOWN_OP}{split}{INVALID}",
        "unverified": f"// RUN: {run}\n{expecting}",
        "verified": f"// RUN: {run} -verify-diagnostics\n{expecting}{split}{UNKNOWN_OP}",
        "only-expected": f"// RUN: {run} -verify-diagnostics=only-expected\n{UNKNOWN_OP}{split}{INVALID}",
        "remark": f"// RUN: {run} -verify-diagnostics\n// expected-remark @+1 {{{{x}}}}\n{WRONG}",
        "unsplit": f"// RUN: mlir-opt %s -canonicalize\n{KEPT}{split}{KEPT}",
        "own-marker": f"// RUN: {run}='//'' next'\n{KEPT}// next\n{KEPT}{split}{WRONG}",
        "xfail": f"// XFAIL: *\n// RUN: {run}\n{KEPT}{CRASHING}",
    }
    assert suite(tmp_path, tests) == {
        "not": ["crash", "miscompile", may_fail, may_fail],
        "not-crash": [may_fail],
        "not-flag": [may_fail],
        "or": [may_fail],
        "semicolon": ["invalid-ir", may_fail],
        "unverified": ["error"],
        "verified": ["error", expected],
        "only-expected": ["invalid-ir", expected],
        "remark": ["miscompile"],
        "unsplit": ["error"],
        "own-marker": ["unchanged", "unchanged", "miscompile"],
        "xfail": ["unchanged", "crash (expected)"],
    }


def test_a_feature_that_cannot_be_known_hides_no_miscompile_and_invents_no_fault(tmp_path):
    run = "// REQUIRES: gpu\n// RUN: mlir-opt %s"
    tests = {"a": f"{run} -canonicalize\n{WRONG}", "b": f"{run} -canonicalize\n{CRASHING}", "c": f"{run} -gpu\n{KEPT}"}
    found = suite(tmp_path, tests)
    assert (found["a"], found["b"]) == (["miscompile"], ["unsupported"])
    assert found["c"][0].startswith("skipped: the test needs gpu, which may be missing")


def test_each_function_is_reported_where_it_was_written(tmp_path):
    (tmp_path / "a dir").mkdir()
    (tmp_path / "a dir" / "other.mlir").write_bytes(f"\ufeff\n{WRONG}".replace("\n", "\r\n").encode())
    tests = {
        "joined": f"// RUN: cat %S/other.mlir %s | mlir-opt -canonicalize\n{FOLDED}",
        "parts": "// RUN: split-file %s %t\n// RUN: mlir-opt %t/b.mlir -canonicalize\n"
        f"//--- a.txt\nprose\n//--- b.mlir\n{FOLDED}",
    }
    for name, text in tests.items():
        (tmp_path / "a dir" / f"{name}.mlir").write_text(text)
    _, results = verify_json("opt", "a dir", "--mlir-opt", tool("mlir-opt-22"), "-j1", cwd=tmp_path)
    assert [(each["location"], each["verdict"]) for each in results] == [
        ("a dir/joined.mlir:2", "proved"),
        ("a dir/other.mlir:2", "refuted"),
        ("a dir/parts.mlir:6", "proved"),
    ]


def test_a_pass_reads_the_users_files_and_writes_none(tmp_path):
    (folder := tmp_path / "a dir").mkdir()
    (folder / "library.mlir").write_text(PRINTS)
    (folder / "kept.txt").write_text("kept")
    runs = [
        "-transform-preload-library=transform-library-paths=%S/library.mlir -transform-interpreter -canonicalize",
        "-snapshot-op-locations=filename=%S/kept.txt -o %S/out.mlir",
        "-snapshot-op-locations=filename=here.txt -log-actions-to %S/log.txt > %s",
    ]
    (folder / "t.mlir").write_text("".join(f"// RUN: mlir-opt %s {run}\n" for run in runs) + FOLDED)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert checked(tmp_path, "a dir/t.mlir") == (0, {"t": ["proved", "unchanged", "unchanged"]})
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_the_compiler_gets_the_variables_of_the_run_line(tmp_path):
    (wrapper := tmp_path / "acme-opt").write_text(f'#!/bin/sh\nexec {tool("mlir-opt-22")} $PASS "$@"\n')
    wrapper.chmod(0o755)
    (tmp_path / "t.mlir").write_text(f"// RUN: env PASS=-canonicalize acme-opt %s -cse\n{WRONG}")
    assert checked(tmp_path, "t.mlir", "--mlir-opt", "./acme-opt") == (1, {"t": ["miscompile"]})


def test_the_export_of_a_pass_that_prints_fails_only_on_the_bug(tmp_path):
    old = (ROOT / "tests" / "cases" / "wrong" / "maxnumf-negative-infinity" / "src.mlir").read_text()
    (tmp_path / "t.mlir").write_text(f"// RUN: mlir-opt %s --transform-interpreter --canonicalize\n{old}{PRINTS}")
    assert checked(tmp_path, "t.mlir", "--mlir-opt", tool("mlir-opt-19"), "--export", "out")[0] == 1
    for release, status, verdict in (("19", 1, "reproduced"), ("22", 0, "fixed")):
        options = "out/t-f.mlir", "--mlir-opt", tool(f"mlir-opt-{release}")
        assert checked(tmp_path, *options)[0] == status
        assert [each["verdict"] for each in verify_json("replay", *options, cwd=tmp_path)[1]] == [verdict]


def bytecode(folder, name, text):
    assert compiler_for("mlir-opt-22").run(text, ["--emit-bytecode", "-o", str(folder / name)]).succeeded
    return (folder / name).read_bytes()


def piped(folder, data, *arguments):
    command, *rest = arguments
    line = [sys.executable, "-m", "verify", command, "--mlir-opt", tool("mlir-opt-22"), "--json", "-j1", *rest]
    done = subprocess.run(line, input=data, capture_output=True, cwd=folder, check=False)
    assert b"Traceback" not in done.stderr
    return [(each["location"], each["kind"] or each["verdict"]) for each in json.loads(done.stdout)["results"]]


def test_bytecode_and_standard_input(tmp_path):
    data = bytecode(tmp_path, "a.mlirbc", KEPT + WRONG + CRASHING)
    outcomes = ["unchanged", "miscompile", "crash"]
    assert piped(tmp_path, b"", "opt", ".", "--", "-canonicalize") == [("a.mlirbc:1", each) for each in outcomes]
    assert piped(tmp_path, data, "opt", "-", "--", "-canonicalize") == [("<stdin>:1", each) for each in outcomes]
    assert piped(tmp_path, data[:40], "opt", "-", "--", "-canonicalize") == [("<stdin>:1", "error")]
    test = f"// RUN: mlir-opt %s -canonicalize\n// RUN: mlir-opt %S/b.mlirbc -cse\n{WRONG}".encode()
    bytecode(tmp_path, "b.mlirbc", WRONG)
    assert piped(tmp_path, test, "opt", "-") == [("<stdin>:3", "miscompile"), ("b.mlirbc:1", "unchanged")]
    target = compiler_for("mlir-opt-22").run(WRONG, ["-canonicalize"]).output.encode()
    assert piped(tmp_path, target, "tv", "b.mlirbc", "-") == [("b.mlirbc:1", "miscompile")]
    assert verify("tv", "-", "-").returncode == 2


def test_lit_is_imported_only_for_run_lines(tmp_path):
    (tmp_path / "t.mlir").write_text(f"// RUN: mlir-opt %s\n{KEPT}")
    for arguments, needs_lit in ((["tv", "t.mlir", "t.mlir"], False), (["opt", "t.mlir"], True)):
        done = verify(*arguments, "--mlir-opt", tool("mlir-opt-22"), cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"})
        assert ("lit.TestRunner" in done.stderr) == needs_lit

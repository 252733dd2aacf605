"""`verify opt` on real compilers."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from support import ROOT, compiler_for, passes_lit, tool, verify, verify_json
from test_tv import assert_main_shows_a_difference

pytestmark = pytest.mark.compiler

CASES = ROOT / "tests" / "cases"


def function(name, *lines, signature="(%x: i8) -> i8", visibility=""):
    return f"func.func {visibility}@{name}{signature} {{\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


KEPT = function("kept", "return %x : i8")
FOLDED = function("folded", "%0 = arith.andi %x, %x : i8", "return %0 : i8")
WRONG = (CASES / "wrong" / "index-cast-round-trip" / "src.mlir").read_text().replace("@f", "@wrong")
CRASHING = (CASES / "crash" / "arith-addui-extended-poison" / "input.mlir").read_text()
INVALID = (CASES / "crash" / "tensor-empty-cast-encoding" / "input.mlir").read_text()


def opt(folder, text, *options, flags=("--canonicalize",), compiler="mlir-opt-22"):
    (folder / "t.mlir").write_text(text, encoding="utf-8")
    done = verify("opt", "t.mlir", "--mlir-opt", tool(compiler), "--json", *options, "--", *flags, cwd=folder)
    assert "Traceback" not in done.stderr
    return done.returncode, json.loads(done.stdout)


def outcomes(report):
    return {each["name"]: each["kind"] or each["verdict"] for each in report["results"]}


@pytest.mark.parametrize("release", ["19", "22"])
def test_public_crashes(release):
    folder = CASES / "crash"
    done = verify("opt", folder, "--mlir-opt", tool(f"mlir-opt-{release}"), "--json", "--", "--canonicalize")
    words = {"proved": "ok", "unchanged": "ok", "error": "input-rejected"}
    results = json.loads(done.stdout)["results"]
    found = {Path(each["location"]).parent.name: each["kind"] or words[each["verdict"]] for each in results}
    observed = {case.name: tomllib.loads((case / "case.toml").read_text())["observed"] for case in folder.iterdir()}
    assert found == {name: own[release] for name, own in observed.items()}


def test_it_finds_the_catalogues_miscompiles_from_their_files_alone():
    texts = {path: path.read_text() for path in sorted((ROOT / "proofs" / "counterexamples").iterdir())}
    shown = [
        path
        for path, text in texts.items()
        if "Fault: miscompile" in text and re.search("with the fault: .*22", text) and "call_indirect" not in text
    ]
    _, results = verify_json("opt", *shown[::3], "--mlir-opt", tool("mlir-opt-22"))
    assert len(results) > 10
    assert {each["location"]: each["kind"] for each in results if each["kind"] != "miscompile"} == {}


@pytest.mark.parametrize("compiler", ["mlir-opt-19", "mlir-opt-22"])
def test_one_bad_function_hides_no_other(compiler, tmp_path):
    caller = function(
        "caller",
        "%0:2 = call @carry(%x) : (i16) -> (i16, i1)",
        "%1 = arith.ori %x, %x : i16",
        "return %1 : i16",
        signature="(%x: i16) -> i16",
    )
    expecting = "// expected-error @+1 {{no}}\nfunc.func @bad() { oops }\n"
    chunks = [
        "// a test\n" + KEPT + CRASHING + caller + FOLDED + INVALID + WRONG,
        expecting,
        "\n\nnonsense\n",
        FOLDED.replace("folded", "last"),
    ]
    text = "// -----\n".join(chunks)
    status, report = opt(tmp_path, text, compiler=compiler)
    assert status == 2
    assert outcomes(report) == {
        "kept": "unchanged",
        "carry": "crash",
        "caller": "proved",
        "folded": "proved",
        "fresh": "invalid-ir",
        "wrong": "miscompile",
        "t.mlir": "error",
        "last": "proved",
    }
    lines = text.split("\n")
    for each in report["results"]:
        line = lines[int(each["location"].rpartition(":")[2]) - 1]
        assert line == "nonsense" if each["verdict"] == "error" else f"func.func @{each['name']}(" in line
    assert [each["reason"] for each in report["skipped"]] == ["the chunk expects diagnostics"]


def test_a_function_that_hangs_the_compiler_hides_no_other(tmp_path):
    # The loop is unrolled a billion times.
    loop = "affine.for %i = 0 to 1000000000 { func.call @kept(%x) : (i8) -> i8 }"
    text = KEPT + function("slow", loop, "return %x : i8") + FOLDED
    flags = ["--pass-pipeline=builtin.module(func.func(canonicalize,affine-loop-unroll{unroll-factor=-1}))"]
    _, report = opt(tmp_path, text, "--timeout", "1.5", flags=flags)
    assert outcomes(report) == {"kept": "unchanged", "slow": "error", "folded": "proved"}
    assert "does not finish within 1.5 s" in report["results"][1]["reason"]


def test_exported_tests_fail_on_the_bug_and_pass_without_it(tmp_path):
    old = (CASES / "wrong" / "maxnumf-negative-infinity" / "src.mlir").read_text()
    invalid = (CASES / "crash" / "arith-bitcast-chain-type" / "input.mlir").read_text()
    crashing = (CASES / "crash" / "tensor-dim-axis-out-of-range" / "input.mlir").read_text()
    text = KEPT + old.replace("@f", '@"f{{RUN: x"') + invalid + crashing + WRONG
    _, report = opt(tmp_path, text, "--export", "out", compiler="mlir-opt-19")
    _, *fixed, wrong = report["results"]
    assert [each["kind"] for each in fixed] == ["miscompile", "invalid-ir", "crash"]
    for each in fixed:
        test = (tmp_path / each["counterexample"]).read_text()
        assert "@kept" not in test
        assert test.count("RUN:") == 1
        assert not passes_lit(test, compiler_for("mlir-opt-19"))
        assert passes_lit(test, compiler_for("mlir-opt-22"))
    assert_main_shows_a_difference(tmp_path / wrong["main"])
    _, replays = verify_json("replay", "out", "--mlir-opt", tool("mlir-opt-19"), cwd=tmp_path)
    assert [each["verdict"] for each in replays] == ["reproduced"] * 4


def test_a_folder_of_lit_tests(tmp_path):
    (tmp_path / "sub dir" / "Inputs").mkdir(parents=True)
    (tmp_path / "sub dir" / "Inputs" / "library.mlir").write_text(KEPT)
    run = "// RUN: acme-opt %s -split-input-file \\\n// RUN:   -canonicalize -o - | FileCheck %s; touch ran\n"
    (tmp_path / "sub dir" / "a.mlir").write_bytes(
        f"\ufeff{run}// RUN: acme-opt %s -cse\n{FOLDED}".replace("\n", "\r\n").encode()
    )
    status, results = verify_json("opt", ".", "--mlir-opt", tool("mlir-opt-22"), cwd=tmp_path)
    assert status == 0
    assert [(each["location"], each["flags"], each["verdict"]) for each in results] == [
        ("sub dir/a.mlir:4", "-canonicalize", "proved"),
        ("sub dir/a.mlir:4", "-cse", "unchanged"),
    ]
    assert not list(tmp_path.rglob("ran"))


def test_bad_flags_and_nothing_to_check(tmp_path):
    (tmp_path / "t.mlir").write_text(KEPT)
    (tmp_path / "run.mlir").write_text(f"\n// RUN: mlir-opt %s -no-such-pass -split-input-file\n{KEPT}// -----\n{KEPT}")
    (tmp_path / "empty").mkdir()
    for arguments, message in (
        (["t.mlir", "--", "--no-such-pass"], "does not take the flags"),
        (["t.mlir", "--", "-cse", "run.mlir"], "run.mlir is no flag"),
        (["run.mlir"], "run.mlir:2: error"),
        (["t.mlir"], "no RUN line"),
        (["empty"], "nothing to check"),
        (["missing.mlir"], "cannot read the file"),
    ):
        done = verify("opt", "--mlir-opt", tool("mlir-opt-22"), *arguments, cwd=tmp_path)
        assert done.returncode == 2
        assert message in done.stdout + done.stderr


def test_known_failures(tmp_path):
    (tmp_path / "known").write_bytes(
        "\ufeff# 已知\r\n\r\nt.mlir:@wrong  # upstream's\r\nfolded\r\nother.mlir:carry\r\n".encode()
    )
    status, report = opt(tmp_path, WRONG + FOLDED, "--expect", "known")
    assert (status, [each["expected"] for each in report["results"]]) == (0, [True, False])
    assert [each["location"] for each in report["no_longer_failing"]] == ["known:4", "known:5"]
    assert opt(tmp_path, WRONG + CRASHING, "--expect", "known")[0] == 1


def test_a_pass_may_rely_on_the_callers_of_a_private_function(tmp_path):
    helper = function("helper", "%0 = arith.addi %x, %x : i8", "return %0 : i8", visibility="private ")
    caller = function("caller", "%c = arith.constant 7 : i8", "%0 = call @helper(%c) : (i8) -> i8", "return %0 : i8")
    text = helper + caller + WRONG.replace("func.func ", "func.func private ")
    assert outcomes(opt(tmp_path, text, flags=["--sccp", "--canonicalize"])[1]) == {
        "caller": "proved",
        "wrong": "miscompile",
    }
    status, report = opt(tmp_path, helper + caller, flags=["--inline"])
    assert (status, outcomes(report), len(report["skipped"])) == (0, {"caller": "proved"}, 1)


def test_an_undefined_function_does_not_count_against_the_compiler(tmp_path):
    lines = "%c = arith.constant 0 : i8", "%0 = arith.ori %x, %c : i8", "%1 = arith.divui %0, %c : i8", "return %1 : i8"
    status, report = opt(tmp_path, function("f", *lines))
    assert (status, outcomes(report)) == (0, {"f": "vacuous"})

"""`verify hunt` on the real compiler, and on wrappers of it that fail in ways that it does not."""

import json
import re
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, tool, verify, verify_json

pytestmark = pytest.mark.compiler

UPLIFTING = ("--dialect", "scf", "--", "--test-scf-uplift-while-to-for")
WRONG = (ROOT / "tests" / "cases" / "wrong" / "index-cast-round-trip" / "src.mlir").read_text()


def hunt(folder, *arguments, compiler=None):
    done = verify("hunt", "--mlir-opt", compiler or tool("mlir-opt-22"), "--json", *arguments, cwd=folder)
    assert "Traceback" not in done.stderr
    return done.returncode, json.loads(done.stdout)


def wrapper(folder, body):
    """`body` runs with the input in $text, before the compiler does."""
    path = folder / "acme opt"
    path.write_text(f'#!/bin/bash\ntext=$(cat)\n{body}\nexec {tool("mlir-opt-22")} "$@" <<<"$text"\n')
    path.chmod(0o755)
    return path


def failing(folder, flag, op, action):
    return wrapper(folder, f'if [[ "$*" == *{flag}* && "$text" == *{op}* ]]; then {action}; fi')


def seed(folder, body, flags="--cse", name="seed.mlir"):
    (folder / name).write_text(f"// RUN: mlir-opt %s {flags} | FileCheck %s\n{body}", encoding="utf-8")
    return name


def refuted_again(folder, result, compiler=None):
    options = ("--mlir-opt", compiler or tool("mlir-opt-22"), "--timeout", 1 if result["kind"] == "hang" else 60)
    status, results = verify_json("opt", result["counterexample"], *options, cwd=folder)
    return status == 1 and [each["kind"] for each in results] == [result["kind"]]


def test_a_short_hunt_finds_a_known_miscompile_and_expect_mutes_it(tmp_path):
    arguments = ("--programs", 256, "--sarif", "out.sarif", *UPLIFTING)
    status, report = hunt(tmp_path, "--export", "found it", *arguments)
    [uplifted] = (
        each for each in report["results"] if each["kind"] == "miscompile" and "scf.while " in each["reproducer"]
    )
    assert (status, uplifted["verdict"], uplifted["faults"][0]["needs"]) == (1, "refuted", [])
    assert uplifted["ops"] <= 6
    assert refuted_again(tmp_path, uplifted)
    assert uplifted["name"] in (tmp_path / uplifted["faults"][0]["report"]).read_text()
    assert len(json.loads((tmp_path / "out.sarif").read_text())["runs"][0]["results"]) == len(report["results"])
    assert report["summary"]["valid"] >= 0.8 * report["summary"]["programs"] > 100

    known = [each["counterexample"] for each in report["results"]]
    (tmp_path / "known.txt").write_text("\r\n".join(known))
    status, again = hunt(tmp_path, "--expect", "known.txt", "--export", "muted", *arguments)
    assert (status, {each["expected"] for each in again["results"]}) == (0, {True})
    assert list(tmp_path.glob("muted/*")) == []


def test_a_mutant_of_a_right_test_shows_the_guard_that_is_missing(tmp_path):
    body = WRONG.replace("i16", "i64")
    assert "i64" in body
    name = seed(tmp_path, body.replace("\n", "\r\n"), "--canonicalize", "a seed.mlir")
    assert verify("opt", name, "--mlir-opt", tool("mlir-opt-22"), cwd=tmp_path).returncode == 0
    status, report = hunt(tmp_path, name, "--programs", 512)
    first = report["results"][0]
    assert (status, first["kind"], first["ops"], first["flags"]) == (1, "miscompile", 2, "--canonicalize")
    assert first["location"].startswith("a seed.mlir:")


def test_a_list_mutes_a_finding_by_its_name_or_by_that_of_its_seed(tmp_path):
    arguments = (seed(tmp_path, WRONG, "--canonicalize"), "--programs", 1)
    [found] = hunt(tmp_path, *arguments)[1]["results"]
    for name in (found["name"], "f"):
        (tmp_path / "known.txt").write_text(name)
        status, report = hunt(tmp_path, *arguments, "--expect", "known.txt")
        assert (status, [each["expected"] for each in report["results"]]) == (0, [True])


def test_a_seed_may_be_of_a_dialect_without_a_model(tmp_path):
    body = """func.func @f(%a: i32, %b: i32) -> i32 {
      %0 = "acme.first"(%a, %b) : (i32, i32) -> i32
      %1 = "acme.second"(%0) {tile = 4 : i64} : (i32) -> i32
      return %1 : i32
    }"""
    compiler = failing(tmp_path, "--cse", "'tile = 0'", "kill -FPE $$")
    name = seed(tmp_path, body, "--allow-unregistered-dialect --cse")
    status, report = hunt(tmp_path, name, "--programs", 256, "--export", "out", compiler=compiler)
    [found] = report["results"]
    assert (status, found["kind"], found["ops"]) == (1, "crash", 1)
    assert "SIGFPE" in found["reason"]
    assert refuted_again(tmp_path, found, compiler)


EATS = f"exec {sys.executable} -c 'import time; kept = b\"x\" * (5 << 29); time.sleep(60)'"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flag", "action", "timeout", "kind", "reason"),
    [
        ("canonicalize", "exec sleep 60", 1, "hang", "does not finish within 1 s"),
        ("canonicalize", EATS, 50, "hang", "eats memory"),
        ("'test-convergence '", "exit 1", 5, "no-convergence", "does not converge"),
    ],
    ids=["time", "memory", "convergence"],
)
def test_a_compiler_that_does_not_end(tmp_path, flag, action, timeout, kind, reason):
    compiler = failing(tmp_path, flag, "arith.negf", action)
    name = seed(
        tmp_path, "func.func @f(%x: f32) -> f32 {\n%0 = arith.negf %x : f32\nreturn %0 : f32\n}", "--canonicalize"
    )
    status, report = hunt(tmp_path, name, "--programs", 1, "--timeout", timeout, "--export", "out", compiler=compiler)
    [found] = report["results"]
    assert (status, found["kind"]) == (1, kind)
    assert reason in found["reason"]
    assert refuted_again(tmp_path, found, compiler)
    if kind == "no-convergence":
        (tmp_path / "known.txt").write_text(found["counterexample"])
        assert hunt(tmp_path, name, "--programs", 1, "--expect", "known.txt", compiler=compiler)[0] == 0


def test_the_seed_alone_decides_the_programs_and_shards_share_them_out(tmp_path):
    def programs(*options):
        log = tmp_path / " ".join(map(str, options)).replace("/", " of ")
        log.mkdir()
        compiler = wrapper(tmp_path, f'[[ "$*" == *canonicalize* ]] && echo "$text" >"{log}/$$"')
        hunt(tmp_path, *options, "--", "--strip-debuginfo", compiler=compiler)
        return {path.read_text() for path in log.iterdir()}

    first = programs("--programs", 256 + 32, "-j1")
    assert first == programs("--programs", 256 + 32, "-j2")
    shards = programs("--programs", 256, "--shard", "1/2"), programs("--programs", 32, "--shard", "2/2")
    assert first == shards[0] | shards[1] != shards[0]
    assert programs("--programs", 32, "--shard", "2/2", "--seed", 1) != shards[1]


def started(folder, *options, **how):
    command = [sys.executable, "-m", "verify", "hunt", "--mlir-opt", tool("mlir-opt-22"), "--seconds", "600", *options]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **how)


def first_found(process):
    return next(re.match(r"found (\w+)", line)[1] for line in process.stderr if line.startswith("found "))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "killed"])
def test_an_interruption_loses_no_finding(tmp_path, number):
    with started(tmp_path, seed(tmp_path, WRONG, "--canonicalize"), "--export", "out") as process:
        name = first_found(process)
        process.send_signal(number)
        output, errors = process.communicate()
    assert (tmp_path / "out" / f"seed-{name}.mlir").exists()
    assert "Traceback" not in errors
    if number == signal.SIGINT:
        assert (process.returncode, f"miscompile in @{name}" in output, "root cause" in output) == (130, True, True)


def test_a_disk_that_fills_ends_the_hunt_with_what_it_has_and_is_no_crash(tmp_path):
    """The first batch is the seed alone. The output of its mutants does not fit."""
    full = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))}
    with started(tmp_path, seed(tmp_path, WRONG, "--canonicalize"), "-j1", "--json", **full) as process:
        output, errors = process.communicate()
    [found] = json.loads(output)["results"]
    assert (process.returncode, found["kind"]) == (2, "miscompile")
    assert "arith.index_cast" in found["reproducer"]
    assert errors.endswith("the disk is full\n")


def test_a_finding_that_cannot_be_exported_is_printed(tmp_path):
    name, options = seed(tmp_path, WRONG, "--canonicalize"), ("--programs", 1, "--export", "out")
    _, report = hunt(tmp_path, name, *options)
    (test := tmp_path / report["results"][0]["counterexample"]).unlink()
    test.symlink_to("/dev/full")
    done = verify("hunt", name, *options, "--mlir-opt", tool("mlir-opt-22"), cwd=tmp_path)
    assert (done.returncode, "arith.index_cast" in done.stdout) == (2, True)
    assert done.stderr.endswith("No space left on device\n")


def test_assume_no_leaves_out_a_crash_that_needs_poison(tmp_path):
    body = (ROOT / "tests" / "cases" / "crash" / "arith-addui-extended-poison" / "input.mlir").read_text()
    arguments = (seed(tmp_path, body, "--canonicalize"), "--programs", 1)
    [found] = hunt(tmp_path, *arguments)[1]["results"]
    assert (found["kind"], found["faults"][0]["needs"]) == ("crash", ["poison"])
    status, report = hunt(tmp_path, *arguments, "--assume-no", "poison")
    assert (status, report["results"]) == (0, [])


def test_programs_are_made_from_a_users_ods(tmp_path):
    """A wrapper stands for a build that has the dialect."""
    tool("llvm-tblgen-22")
    compiler = wrapper(
        tmp_path,
        '[[ "$1" == --show-dialects ]] && { echo "Available Dialects: acme,arith,func,ub"; exit; }\n'
        '[[ "$*" == *--cse* && "$text" == *acme.* ]] && kill -SEGV $$\n'
        'set -- "$@" --allow-unregistered-dialect',
    )
    ods = ROOT / "examples" / "acme" / "acme.td"
    status, report = hunt(
        tmp_path, "--dialect", "acme", "--ops", ods, "--programs", 2, "--", "--cse", compiler=compiler
    )
    assert (status, report["results"][0]["kind"], report["results"][0]["ops"]) == (1, "crash", 1)
    assert '"acme.' in report["results"][0]["reproducer"]


def test_the_only_change_of_a_short_hunt_is_checked(tmp_path):
    _, report = hunt(tmp_path, "--dialect", "scf", "--programs", 1, "--", "--scf-for-loop-peeling=peel-front=true")
    assert [report["summary"][name] for name in ("changed", "checked", "passed_over")] == [1, 1, 0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.mlir"], "missing.mlir:1: cannot read the file"),
        (["plain.mlir"], "plain.mlir:1: no RUN line"),
        (["broken.mlir", "--", "--cse"], "the compiler rejects every program"),
        (["empty"], "no .mlir file"),
        (["--dialect", "nope"], "has no dialect nope"),
        (["--dialect", "spirv"], "give its ODS with --ops"),
        (["--", "--no-such-pass"], "does not take the flags"),
        (["--seconds", "0"], "--seconds"),
        (["--expect", "missing.txt"], "missing.txt:1"),
    ],
)
def test_bad_usage_is_named(tmp_path, arguments, message):
    (tmp_path / "plain.mlir").write_text(WRONG)
    (tmp_path / "broken.mlir").write_text(WRONG.replace("i16", "i16 i16"))
    Path(tmp_path / "empty").mkdir()
    done = verify("hunt", "--mlir-opt", tool("mlir-opt-22"), *arguments, cwd=tmp_path)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (2, True, False), done.stderr


def test_a_listed_test_is_run_under_each_run_line_and_one_that_mutes_nothing_is_named(tmp_path):
    seed(tmp_path, f"// RUN: mlir-opt %s --canonicalize\n{WRONG}", name="second.mlir")
    seed(tmp_path, WRONG, name="mended.mlir")
    (tmp_path / "tests").mkdir()
    name = seed(tmp_path, WRONG, "--canonicalize", "tests/seed.mlir")
    (tmp_path / "known.txt").write_text("second.mlir\nmended.mlir\ntypo.mlir\nseed.mlir other\n")
    done = verify(
        "hunt", name, "--programs", 1, "--expect", "known.txt", "--mlir-opt", tool("mlir-opt-22"), cwd=tmp_path
    )
    assert done.returncode == 0
    assert [line for line in done.stderr.splitlines() if line.startswith("note")] == [
        "note: known.txt:3: typo.mlir is no file, and no seed",
        "note: known.txt:2: mended.mlir shows no fault on this compiler",
    ]


def test_a_program_that_cannot_be_checked_is_shown_once(tmp_path):
    (tmp_path / "ops.py").write_text(
        "from verify.api import CustomOp, operand\n"
        "class HalveOp(CustomOp):\n"
        '    name, input = "acme.halve", operand()\n'
        "    def verify(self): pass\n"
        "    def meaning(self, rewriter, input):\n"
        "        return 1 // 0\n"
    )
    body = """func.func @f(%a: i32) -> i32 {
      %0 = arith.andi %a, %a : i32
      %1 = "acme.halve"(%0) : (i32) -> i32
      return %1 : i32
    }"""
    name = seed(tmp_path, body, "--allow-unregistered-dialect --canonicalize")
    _, report = hunt(tmp_path, name, "--programs", 64, "--ops", "ops.py")
    [skipped] = report["skipped"]
    assert report["summary"]["error"] > 1
    assert re.search('by zero.*"acme.halve"', skipped["reason"])

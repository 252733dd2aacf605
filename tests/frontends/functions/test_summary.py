"""What a run says of itself: the share that it decided, its blockers, and its faults by cause."""

import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from xml.etree import ElementTree

import pytest
from support import tool
from support.ci import write_pair, write_rule_files
from support.forked import verify
from test_opt import CASES, CRASHING, FOLDED, INVALID, KEPT, WRONG, function

from verify.base.errors import Location
from verify.frontends.functions.results import FunctionResult
from verify.prove.results import Verdict
from verify.report.tally import Tally

RESIGNED = function("resigned", "return %x : tensor<i8>", signature="(%x: tensor<i8>) -> tensor<i8>")
SIGNATURES = "--canonicalize", "--one-shot-bufferize=bufferize-function-boundaries"


def renamed(text, *names):
    return "".join(re.sub(r"@\w+", f"@{name}", text, count=1) for name in names)


def opt(folder, text, *options, flags=("--canonicalize",)):
    (folder / "t.mlir").write_text(text)
    return verify("opt", "t.mlir", "--mlir-opt", tool("mlir-opt-22"), "-j1", *options, "--", *flags, cwd=folder)


def test_the_costliest_blocker_comes_first():
    blocked = [("a.x",), ("b.y", "a.x", "b.y"), ("b.y",), ("b.y",), ()]
    results = [
        FunctionResult("f", Location("t", line), Verdict.UNKNOWN, blockers=own, is_changed=True)
        for line, own in enumerate(blocked)
    ]
    found = [(each.name, [place.line for place in each.locations]) for each in Tally.of_functions(results).blockers]
    assert found == [("b.y", [1, 2, 3]), ("a.x", [0, 1]), ("no proof found", [4])]


def test_a_run_that_could_follow_nothing_misses_any_minimum():
    unfollowed, same = (
        FunctionResult("t", Location("t", 1), each) for each in (Verdict.UNSUPPORTED, Verdict.UNCHANGED)
    )
    assert Tally.of_functions([same]).shortfall(100) is None
    assert Tally.of_functions([same, unfollowed]).shortfall(1) is not None


@pytest.mark.compiler
def test_the_share_of_changed_functions(tmp_path):
    text = KEPT + RESIGNED + renamed(FOLDED, "a", "b")
    assert opt(tmp_path, text, flags=SIGNATURES).stdout.split("\n")[-4:] == [
        "4 results: 2 proved, 1 unsupported, 1 unchanged.",
        "2 of 3 changed functions decided (66.6%). What blocked the rest:",
        "  1  signature change  at t.mlir:4",
        "",
    ]
    options = "--json", "--junit", "r.xml", "--min-decided"
    for minimum, status in (("66.6", 0), ("67%", 3)):
        done = opt(tmp_path, text, *options, minimum, flags=SIGNATURES)
        failures = ElementTree.parse(tmp_path / "r.xml").findall(".//failure")
        assert (done.returncode, len(failures), "asks for 67%" in done.stderr) == (status, bool(status), bool(status))
    report = json.loads(done.stdout)
    assert report["summary"] == {"total": 3, "decided": 2, "blockers": [{"name": "signature change", "count": 1}]}
    assert [(each["changed"], each["blockers"]) for each in report["results"][:3]] == [
        (False, []),
        (True, ["signature change"]),
        (True, []),
    ]


@pytest.mark.compiler
def test_a_refutation_is_a_verdict_and_comes_before_the_minimum(tmp_path):
    names = write_pair(tmp_path, ["a"], ["b"])
    done = verify("tv", *names, "--mlir-opt", tool("mlir-opt-22"), "--min-decided", 100, cwd=tmp_path)
    assert (done.returncode, done.stdout.split("\n")[-2]) == (1, "2 of 2 functions decided (100%).")
    assert opt(tmp_path, WRONG + RESIGNED, "--min-decided", 100, flags=SIGNATURES).returncode == 1


def test_the_minimum_for_rules(tmp_path):
    rules, _ = write_rule_files(tmp_path)
    rules.write_text(re.sub(r"@fold.*\ndef wrong.*\n.*\n", "", rules.read_text()))
    runs = [verify("check", rules, "--allow-unsupported", "--min-decided", each) for each in (50, 51, 101, "nan")]
    assert [each.returncode for each in runs] == [0, 3, 2, 2]
    assert "Only 1 of 2 rules decided (50%), and --min-decided asks for 51%." in runs[1].stdout


@pytest.mark.compiler
def test_faults_with_one_cause_are_shown_together(tmp_path):
    other_crash, other_wrong = CASES / "crash/arith-cmpi-self-dynamic-shape", CASES / "wrong/addi-nsw-constant-merge"
    longer = WRONG.replace("  return", "  %dead = arith.index_cast %n : index to i8\n  return")
    chunks = [
        *(renamed(longer, "w1"), renamed((other_wrong / "src.mlir").read_text(), "x"), renamed(WRONG, "w2")),
        *(renamed(CRASHING, "c1"), renamed((other_crash / "input.mlir").read_text(), "y")),
        renamed(CRASHING.replace("i16", "i32"), "c2"),
        *(renamed(INVALID, "i1"), renamed(INVALID.replace("f32", "f64"), "i2")),
    ]
    lines, _, diagnostics = opt(tmp_path, "// -----\n".join(chunks)).stdout.partition("\n\n")
    assert len(re.findall(r"(?m)^refuted ", lines)) == len(chunks)
    headlines = re.findall(r"(?m)^( *)t.mlir:\d+: \S+ in @(\w+)", diagnostics)
    assert ["".join(each) for each in headlines] == ["w2", "  w1", "x", "c1", "  c2", "y", "i1", "  i2"]
    assert "1 more with a rewrite that also removes arith.index_cast:" in diagnostics
    assert diagnostics.count("becomes") == 2


def on_a_terminal(folder, *arguments):
    ours, theirs = pty.openpty()
    command, shown = [sys.executable, "-m", "verify", *arguments], b""
    with subprocess.Popen(command, cwd=folder, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm"}):
        os.close(theirs)
        with suppress(OSError):
            while more := os.read(ours, 1 << 16):
                shown += more
    os.close(ours)
    return re.sub(r"\x1b\[[\d;?]*\w", "", shown.decode()).replace("\r\n", "\n")


@pytest.mark.compiler
def test_a_terminal_gets_what_needs_attention_in_a_large_run(tmp_path):
    text = renamed(KEPT, *(f"k{n}" for n in range(40))) + renamed(RESIGNED, *(f"r{n}" for n in range(12)))
    piped = opt(tmp_path, text + FOLDED + WRONG, flags=SIGNATURES).stdout
    assert len(re.findall(r"(?m)^(?:proved|refuted|unchanged|unsupported) ", piped)) == 54
    shown = on_a_terminal(tmp_path, "opt", "t.mlir", "--mlir-opt", tool("mlir-opt-22"), "--", *SIGNATURES)
    assert re.search(r"(?s)Compiling files.* 1/1.*Validating functions.* 2/2", shown)
    assert re.findall(r"@[kr]\d+|@folded", shown) == [f"@r{n}" for n in range(10)]
    for part in ("… and 2 more", "miscompile in @wrong", "2 of 14 changed functions decided", "12  signature change"):
        assert part in shown

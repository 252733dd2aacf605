"""The shards together give exactly the whole."""

import json
from collections import Counter

import pytest
from ci_support import KEPT, write_pair, write_rule_files
from forked import verify
from support import tool, write_rules

from verify.run import discovery
from verify.run.loader import RuleFile


def run(folder, command, *args):
    """The exit status, and everything that was reported."""
    done = verify(command, "--json", "-j1", *args, cwd=folder)
    report = json.loads(done.stdout)
    keys = ("location", "without_guard", "verdict")
    parts = ("results", "skipped", "no_longer_failing")
    return done.returncode, Counter((part, *map(each.get, keys)) for part in parts for each in report.get(part, []))


def sharded(folder, count, *args):
    """The status of each shard, what they report together, and what a whole run does."""
    statuses, parts = zip(*(run(folder, *args, f"--shard={n + 1}/{count}") for n in range(count)), strict=True)
    return list(statuses), sum(parts, Counter()), run(folder, *args)[1]


def stale(reported):
    return sorted(location for part, location, *_ in reported.elements() if part == "no_longer_failing")


def test_rules_and_load_errors(tmp_path):
    statuses, together, whole = sharded(tmp_path, 4, "check", *write_rule_files(tmp_path))
    assert (statuses, together, whole.total()) == ([2, 1, 3, 0], whole, 5)


def test_an_empty_shard_of_the_catalogue(tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "catalogue", lambda: [RuleFile(write_rule_files(tmp_path)[0], "rules.py")])
    done = verify("all", "-k", "wrong", "--shard", "2/2")
    assert (done.returncode, done.stdout.strip()) == (0, "0 rules.")


def test_a_shard_may_get_only_rules_that_the_release_lacks(tmp_path):
    rule = '@fold("arith.andi", releases="{0}")\ndef in_{0}(op):\n    return op.lhs if op.lhs == op.rhs else None\n'
    args = ("conform", write_rules(tmp_path / "r.py", rule.format(19) + rule.format(22)))
    args += ("--mlir-opt", tool("mlir-opt-22"))
    for number, verdicts in enumerate((["not-applicable"], ["agreeing"], []), 1):
        status, reported = run(tmp_path, *args, f"--shard={number}/3")
        assert (status, [verdict for *_, verdict in reported]) == (0, verdicts)
    assert run(tmp_path, *args, "-k", "19", "--shard=1/2")[0] == 2


def test_functions_and_their_expected_failures(tmp_path):
    (tmp_path / "known").write_text("wrong\nmended\ngone\nsrc.mlir\n")
    pair = write_pair(tmp_path, ["kept", "mended"], ["wrong"])
    statuses, together, whole = sharded(tmp_path, 2, "tv", *pair, "--expect=known", "--mlir-opt", tool("mlir-opt-22"))
    assert (statuses, together, stale(whole)) == ([0, 0], whole, ["known:2", "known:3"])


@pytest.mark.parametrize("count", [2, 3], ids=["by file", "by function"])
def test_lit_tests(tmp_path, count):
    (tmp_path / "a.mlir").write_text("// No test.\n")
    functions = KEPT.format("f") + KEPT.format("g").replace("return", '"func.frob"() : () -> ()\n  return')
    (tmp_path / "b.mlir").write_text(f"// RUN: mlir-opt %s --cse\n{KEPT.format('e')}// -----\n{functions}")
    (tmp_path / "known").write_text("b.mlir:e\ngone.mlir\nb.mlir\n")
    statuses, together, whole = sharded(
        tmp_path, count, "opt", ".", "--expect=known", "--mlir-opt", tool("mlir-opt-22")
    )
    assert (statuses, together, stale(whole)) == ([0] * count, whole, ["known:1", "known:2"])
    assert {part for part, *_ in whole} == {"results", "skipped", "no_longer_failing"}


@pytest.mark.parametrize("text", ["0/2", "3/2", "1/0", "2", "-1/2", "1/2/3"])
def test_a_bad_shard(text):
    done = verify("all", f"--shard={text}")
    assert (done.returncode, "is not I/N" in done.stderr) == (2, True)

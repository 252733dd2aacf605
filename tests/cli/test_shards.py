"""The shards together give exactly the whole."""

import json
from collections import Counter

import pytest
from support import tool, write_rules
from support.ci import KEPT, write_pair, write_rule_files
from support.forked import verify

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
    """The status of each shard, and what they report together."""
    statuses, parts = zip(*(run(folder, *args, f"--shard={n + 1}/{count}") for n in range(count)), strict=True)
    return list(statuses), sum(parts, Counter())


def stale(reported):
    return sorted(location for part, location, *_ in reported.elements() if part == "no_longer_failing")


def test_rules_and_load_errors(tmp_path):
    args = ("check", *write_rule_files(tmp_path))
    _, whole = run(tmp_path, *args)
    assert whole.total() == 5
    assert sharded(tmp_path, 3, *args) == ([2, 1, 3], whole)


def test_an_empty_shard_of_the_catalogue(tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "catalogue", lambda: [RuleFile(write_rule_files(tmp_path)[0], "rules.py")])
    done = verify("all", "-k", "wrong", "--shard", "2/2")
    assert (done.returncode, done.stdout.strip()) == (0, "Nothing to check.")


@pytest.mark.compiler
def test_a_shard_may_get_only_rules_that_the_release_lacks(tmp_path):
    rule = '@fold("arith.andi", releases="{0}")\ndef in_{0}(op):\n    return op.lhs if op.lhs == op.rhs else None\n'
    args = ("conform", write_rules(tmp_path / "r.py", rule.format(19) + rule.format(22)))
    args += ("--mlir-opt", tool("mlir-opt-22"))
    for number, verdicts in ((1, ["not-applicable"]), (3, [])):
        status, reported = run(tmp_path, *args, f"--shard={number}/3")
        assert (status, [verdict for *_, verdict in reported]) == (0, verdicts)
    assert run(tmp_path, *args, "-k", "19", "--shard=1/2")[0] == 2


@pytest.mark.compiler
def test_functions_and_their_expected_failures(tmp_path):
    (tmp_path / "known").write_text("wrong\nmended\ngone\nsrc.mlir\n")
    pair = write_pair(tmp_path, ["kept", "mended"], ["wrong"])
    statuses, together = sharded(tmp_path, 2, "tv", *pair, "--expect=known", "--mlir-opt", tool("mlir-opt-22"))
    assert (statuses, stale(together)) == ([0, 0], ["known:2", "known:3"])
    assert sorted(location for part, location, *_ in together.elements() if part == "results") == [
        f"src.mlir:{line}" for line in (1, 4, 7)
    ]


@pytest.mark.compiler
def test_lit_tests_by_file_and_by_function(tmp_path):
    (tmp_path / "a.mlir").write_text("// No test.\n")
    (tmp_path / "b.mlir").write_text("// RUN: mlir-opt %s --cse\n" + "".join(map(KEPT.format, "efg")))
    (tmp_path / "known").write_text("b.mlir:f\ngone.mlir\n")
    args = ("opt", ".", "--expect=known", "--mlir-opt", tool("mlir-opt-22"))
    _, whole = run(tmp_path, *args)
    assert stale(whole) == ["known:1", "known:2"]
    assert {part for part, *_ in whole} == {"results", "skipped", "no_longer_failing"}
    for count in (2, 3):
        assert sharded(tmp_path, count, *args) == ([0] * count, whole)


@pytest.mark.parametrize("text", ["0/2", "3/2", "1/0", "2", "-1/2", "1/2/3"])
def test_a_bad_shard(text):
    done = verify("all", f"--shard={text}")
    assert (done.returncode, "is not I/N" in done.stderr) == (2, True)

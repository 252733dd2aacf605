"""The cache of pairs of functions saves work, and never changes what is reported."""

import json
import shutil

import pytest
import support.ci  # noqa: F401
from attrs import evolve
from support import ROOT, compiler_for, tool
from support.forked import verify

from verify.prove.results import Outcome, Verdict
from verify.run.cache.pairs import PairCache
from verify.run.cache.store import Store
from verify.run.functions.batches import lots, waves
from verify.run.functions.tv import paired, read_files

pytestmark = pytest.mark.compiler

SOURCE = """module attributes {acme.note = 1} {
memref.global "private" constant @g : memref<i8> = dense<1>
func.func private @inner(%x: tensor<2xi8>) -> tensor<2xi8> {
  %m = memref.get_global @g : memref<i8>
  %c = arith.constant dense_resource<blob> : tensor<2xi8>
  return %c : tensor<2xi8>
}
func.func private @outer(%x: tensor<2xi8>) -> tensor<2xi8> {
  %0 = call @inner(%x) : (tensor<2xi8>) -> tensor<2xi8>
  return %0 : tensor<2xi8>
}
func.func @other(%x: i16) -> i16 { return %x : i16 }
func.func @f(%x: tensor<2xi8>) -> tensor<2xi8> {
  %0 = call @outer(%x) : (tensor<2xi8>) -> tensor<2xi8>
  return %0 : tensor<2xi8>
}
}
{-# dialect_resources: { builtin: { blob: "0x010000000102" } } #-}
"""
DOUBLED = "func.func @f(%x: i8) -> i8 {\n  %0 = arith.addi %x, %x : i8\n  return %0 : i8\n}\n"


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("VERIFY_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


def read(name, text):
    with open(name, "w", encoding="utf-8") as file:
        file.write(text)
    return next(read_files([name], compiler_for("mlir-opt-22"), ()))


def pair_of(source, target):
    [pair] = [each.pair for each in paired(source, target) if getattr(each, "name", "") == "f"]
    return pair


def cache(timeout=10):
    return PairCache(Store(True), "options", timeout)


@pytest.mark.parametrize(
    ("old", "new", "counts"),
    [
        ("return %c", "return %x", True),
        ("dense<1>", "dense<2>", True),
        ("0102", "0103", True),
        ("note = 1", "note = 2", True),
        ("private @outer", "@outer", True),
        ("i16", "i32", False),
        ("%0", "%renamed", False),
        ("module", "// moved\n\nmodule", False),
    ],
)
def test_a_key_covers_what_the_function_depends_on_and_no_more(old, new, counts):
    plain, edited = read("a.mlir", SOURCE), read("b.mlir", SOURCE.replace(old, new))
    keys = {cache().key(pair_of(*sides)) for sides in ((plain, plain), (plain, edited), (edited, plain))}
    assert len(keys) == (3 if counts else 1)


def test_places_follow_a_function_that_moves():
    target = read("t.mlir", "\n" * 20 + DOUBLED)
    outcome = Outcome(verdict=Verdict.UNKNOWN, reason="at s.mlir:2, at t.mlir:22", scope={"loop at s.mlir:3": "4"})
    cache().put(pair_of(read("s.mlir", DOUBLED), target), outcome, False)
    kept = cache().get(pair_of(read("new.mlir", "\n" + DOUBLED), read("t.mlir", DOUBLED)))
    assert (kept.reason, kept.scope) == ("at new.mlir:3, at t.mlir:2", {"loop at new.mlir:4": "4"})


def test_a_place_that_cannot_be_followed_is_a_miss():
    target = read("t.mlir", DOUBLED)
    in_one_line, spread = (pair_of(read("s.mlir", text), target) for text in (DOUBLED.replace("\n", " "), DOUBLED))
    cache().put(in_one_line, Outcome(verdict=Verdict.UNKNOWN, reason="at s.mlir:19"), False)
    assert cache().get(in_one_line) is None
    cache().put(in_one_line, Outcome(verdict=Verdict.UNKNOWN, reason="at s.mlir:1"), False)
    assert (cache().get(in_one_line).reason, cache().get(spread)) == ("at s.mlir:1", None)


def test_a_timeout_serves_no_longer_run_and_an_error_none():
    pair, outcome = pair_of(*[read("s.mlir", DOUBLED)] * 2), Outcome(verdict=Verdict.UNKNOWN, reason="no answer")
    cache().put(pair, evolve(outcome, verdict=Verdict.ERROR), False)
    assert cache().get(pair) is None
    cache(10).put(pair, outcome, True)
    assert [cache(timeout).get(pair) is not None for timeout in (5, 10, 11)] == [True, True, False]


def results(*arguments, compiler="mlir-opt-22"):
    done = verify(*arguments, "--mlir-opt", tool(compiler), "-j1", "--json")
    assert not done.stderr
    return json.loads(done.stdout)["results"]


def test_a_second_run_reports_and_exports_the_same(tmp_path):
    case = ROOT / "tests/cases/wrong/pack-splat-ignores-padding"

    def run(*options):
        [result] = results("tv", case / "src.mlir", case / "tgt.mlir", "--export", "out", *options)
        return result.pop("seconds") == 0, result, (tmp_path / result["main"]).read_text()

    _, *cold = run("--no-cache")
    assert not (tmp_path / "cache").exists()
    runs = [run(), run(), run("--no-cache"), run("--timeout", 25)]
    assert runs == [(is_recalled, *cold) for is_recalled in (False, True, False, True)]
    for options in (("--timeout", 5), ("--assume-no", "poison"), ("--max-rank", 3), ("--ignore-attribute", "a")):
        assert not run(*options)[0]


def test_the_release_counts_and_a_pair_is_settled_once_in_a_run(tmp_path):
    runs = "// RUN: mlir-opt %s -canonicalize\n// RUN: mlir-opt %s -canonicalize -cse\n"
    (tmp_path / "t.mlir").write_text(runs + DOUBLED.replace("addi", "andi"))
    found = (results("opt", "t.mlir", compiler=f"mlir-opt-{release}") for release in (22, 19, 22))
    assert [sum(each["seconds"] > 0 for each in own) for own in found] == [1, 1, 0]


def test_the_users_ops_count(tmp_path):
    for name in ("acme.py", "before.mlir", "after.mlir"):
        shutil.copy(ROOT / "tests/cases/declared-ops" / name, tmp_path)

    def is_recalled(addition):
        with (tmp_path / "acme.py").open("a") as file:
            file.write(addition)
        return all(each["seconds"] == 0 for each in results("tv", "before.mlir", "after.mlir", "--ops", "acme.py"))

    assert list(map(is_recalled, ["", "", "LIMIT = 1\n", "import os\n", ""])) == [False, True, False, False, False]


def test_lots_and_waves_keep_every_file_in_its_order(tmp_path):
    names = ["a", "b", "huge", "missing", "c"]
    for name, size in (("a", 900_000), ("b", 900_000), ("huge", 3_000_000), ("c", 10)):
        (tmp_path / name).write_bytes(bytes(size))
    assert list(waves(names)) == [["a", "b"], ["huge"], ["missing", "c"]]
    assert list(lots(names, 2)) == [["a"], ["b"], ["huge"], ["missing", "c"]]

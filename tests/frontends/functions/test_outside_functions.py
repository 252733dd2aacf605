"""What differs outside the functions that are compared is never passed in silence."""

import pytest
from support import ROOT, compiler_for, tool, verify_json
from test_opt import FOLDED, KEPT, function, opt

from verify.frontends.functions.commands import Command, Stage
from verify.frontends.functions.compiling import Driver
from verify.frontends.functions.results import Skipped
from verify.frontends.functions.units import Source, Unit
from verify.run.functions.changes import changes
from verify.run.functions.tv import paired, read_files
from verify.run.functions.validating import is_pending

pytestmark = pytest.mark.compiler

GLOBAL = 'memref.global "private" constant @g : memref<i8> = dense<1>\n'
READS = function("reads", "%m = memref.get_global @g : memref<i8>", "return %x : i8")
DECLARED = "func.func private @d(i8) -> i8 attributes {acme.a}\n"
CALLS = function("calls", "%0 = call @d(%x) : (i8) -> i8", "return %0 : i8")
LOOSE = '%a = "a.make"() : () -> i8\n%b = "a.make"() : () -> i8\n"a.use"(%a) : (i8) -> ()\n'
LAYOUT = "module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32>} {\n"
FOREIGN = '"a.func"() ({\n"a.use"(%a) : (i8) -> ()\n}) {sym_name = "h", function_type = () -> ()} : () -> ()\n'
BOX = '"a.box"() ({{\n{}\n"a.end"() : () -> ()\n}}) {{size = 1}} : () -> ()\n'.format


def outcomes(reports):
    def outcome(each):
        return "skipped" if isinstance(each, Skipped) else "paired" if is_pending(each) else each.verdict

    return list(map(outcome, reports))


def test_loose_ops_fail_the_run():
    names = "loose-ops.src.mlir", "loose-ops.tgt.mlir"
    status, results = verify_json("tv", *names, "--mlir-opt", tool("mlir-opt-22"), cwd=ROOT / "tests/cases/outside")
    assert status == 3
    assert [(each["location"], each["verdict"]) for each in results] == [
        (f"{names[0]}:1", "proved"),
        (f"{names[0]}:3", "unknown"),
    ]


@pytest.mark.parametrize(
    ("source", "old", "new", "extra"),
    [
        (LOOSE + GLOBAL + DECLARED, "%b", "%renamed", []),
        (LOOSE, '"a.use"(%a)', '"a.use"(%b)', ["paired"]),
        (LOOSE, LOOSE, "", ["unsupported"]),
        ("// nothing\n", "// nothing", LOOSE, ["unsupported"]),
        (GLOBAL, "dense<1>", "dense<2>", ["unsupported"]),
        (GLOBAL, GLOBAL, "", ["skipped"]),
        (GLOBAL.replace('"private"', '"public"'), "memref.global", "// ", ["unsupported"]),
        (DECLARED, "acme.a", "acme.b", ["unsupported"]),
        (DECLARED, "acme.a", "acme.a, acme.note", []),
        (DECLARED, DECLARED, "", []),
        (LAYOUT + "}\n", "32", "16", ["unsupported"]),
        ("module @m {}\n", "@m", "@m attributes {acme.a}", ["unsupported"]),
        ("module @m {}\n", "@m", "@m attributes {acme.note}", []),
        (BOX(DECLARED), "size = 1", "size = 2", ["unsupported"]),
        (BOX(DECLARED + DECLARED.replace("acme.a", "acme.z")), "acme.a", "acme.b", ["unsupported"]),
    ],
)
def test_tv(source, old, new, extra, tmp_path):
    files = []
    for name, text in (("src", source), ("tgt", source.replace(old, new))):
        (tmp_path / name).write_text(KEPT + text)
        files += read_files([str(tmp_path / name)], compiler_for("mlir-opt-22"), ["acme.note"])
    assert outcomes(paired(*files)) == ["paired", *extra]


@pytest.mark.parametrize(
    ("source", "old", "new", "expected"),
    [
        (KEPT + READS + GLOBAL, "dense<1>", "dense<2>", ["unchanged", "paired", "unsupported"]),
        (KEPT + CALLS + DECLARED, "acme.a", "acme.b", ["unchanged", "paired", "unsupported"]),
        (LAYOUT + KEPT + "}\n", "32", "16", ["paired", "unsupported"]),
        (LOOSE.replace('"a.use"(%a)', '"a.use"(%b)') + FOREIGN, "(%a)", "(%b)", ["paired"]),
        (KEPT + "// nothing\n", "// nothing", LOOSE, ["unchanged", "unsupported"]),
        (KEPT + "// nothing\n", "// nothing", FOLDED, ["unchanged", "unsupported"]),
        (KEPT + DECLARED, " attributes {acme.a}", " { ^b(%x: i8): return %x : i8 }", ["unchanged", "unsupported"]),
    ],
)
def test_opt(source, old, new, expected):
    """No real pass makes these mistakes, so its output is written by hand."""
    texts = source, source.replace(old, new)
    item, output = Driver(compiler_for("mlir-opt-22"), None).attempt([Unit(Source.of("t", each)) for each in texts])
    item.after = output.before
    assert outcomes(changes([item], Command((Stage(),)), ())) == expected


def test_a_function_that_names_a_changed_global_is_not_proved(tmp_path):
    text = GLOBAL + KEPT.replace("i8 {", "i8 attributes {acme.table = @g} {") + FOLDED
    (tmp_path / "a").write_text(text)
    (tmp_path / "b").write_text(text.replace("dense<1>", "dense<2>"))
    _, results = verify_json("tv", "a", "b", "--mlir-opt", tool("mlir-opt-22"), "-j1", cwd=tmp_path)
    assert [each["verdict"] for each in results] == ["unsupported", "proved", "unsupported"]
    assert results[0]["reason"] == "@g, which differs between the two sides, at a:1"


def test_loose_ops_are_compared_even_beside_a_crash(tmp_path):
    crashing = (ROOT / "tests" / "cases" / "crash" / "arith-addui-extended-poison" / "input.mlir").read_text()
    _, report = opt(tmp_path, "%unused = arith.constant 1 : i8\n" + KEPT + FOLDED + crashing)
    assert [each["verdict"] for each in report["results"]] == ["unsupported", "unchanged", "proved", "refuted"]


def test_an_op_may_not_move_between_the_regions_around_a_function(tmp_path):
    inner = '"a.func"() ({\n"a.return"() : () -> ()\n}) {sym_name = "h", function_type = () -> ()} : () -> ()\n'
    moved, end = '"a.launch"() : () -> ()\n', '"a.end"() : () -> ()\n'
    for name, first, second in (("src.mlir", moved, ""), ("tgt.mlir", "", moved)):
        choice = f'"a.choose"() ({{\n{inner}{first}{end}}}, {{\n{second}{end}}}) : () -> ()\n'
        (tmp_path / name).write_text(KEPT + choice)
    status, results = verify_json("tv", "src.mlir", "tgt.mlir", "--mlir-opt", tool("mlir-opt-22"), cwd=tmp_path)
    assert (status, sorted(each["verdict"] for each in results)) == (3, ["proved", "unknown"])

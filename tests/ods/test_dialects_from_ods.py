"""An op of the user's gets its signature, constraints and traits from its `.td` file."""

import pytest
from support import compiler_for, tool, write_rules
from support.forked import verify, verify_json
from support.pairs import validated
from support.patterns import compiler_22

pytestmark = pytest.mark.compiler

ODS = """
include "mlir/IR/OpBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
def My : Dialect { let name = "my"; }
def Mode : I32EnumAttr<"Mode", "", [I32EnumAttrCase<"Low", 0, "low">, I32EnumAttrCase<"High", 5, "high">]> {
  let cppNamespace = "::my";
  let genSpecializedAttr = 0;
}
def My_ModeAttr : EnumAttr<My, Mode, "mode"> { let assemblyFormat = "`<` $value `>`"; }
def Even : Type<
  CPred<"$_self.isSignlessInteger() && $_self.getIntOrFloatBitWidth() % 2 == 0 && !$_self.isInteger(0)">,
  "of an even width">;
def My_PickOp : Op<My, "pick", [SameOperandsAndResultType]> {
  let arguments = (ins Even:$a, Even:$b, My_ModeAttr:$mode);
  let results = (outs Even:$result);
}
def My_OffsetOp : Op<My, "offset"> {
  let arguments = (ins I64:$input, ConfinedAttr<DenseI64ArrayAttr, [DenseArrayCount<2>]>:$amounts);
  let results = (outs I64:$result);
}
def My_BiasOp : Op<My, "bias", [AllTypesMatch<["input", "bias", "result"]>]> {
  let arguments = (ins StaticShapeTensorOf<[I8]>:$input, AnyIntElementsAttr:$bias);
  let results = (outs AnyTensor:$result);
}
def My_LoopOp : Op<My, "loop"> { let regions = (region AnyRegion:$body); }
"""
MEANINGS = """
class Pick(CustomOp):
    name = "my.pick"
    def meaning(self, rewriter, a, b):
        return rewriter.create("arith.minsi" if self.mode == "low" else "arith.maxsi", a, b)

class Offset(CustomOp):
    name = "my.offset"
    def meaning(self, rewriter, input):
        for amount in self.amounts:
            input = rewriter.create("arith.addi", input, rewriter.constant(integer_attr(self.type, amount)))
        return input

class Bias(CustomOp):
    name = "my.bias"
    def meaning(self, rewriter, input):
        return rewriter.create("arith.addi", input, rewriter.constant(self.bias))
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "include").mkdir()
    (tmp_path / "include" / "MyOps.td").write_text(ODS)
    (tmp_path / "my.td").write_text('include "MyOps.td"\n')
    write_rules(tmp_path / "my.py", MEANINGS)
    return tmp_path


OPTIONS = ("--ops", "my.td", "--ops", "my.py", "-I", "include")


def checked(folder, file):
    return verify_json("check", file, *OPTIONS, "--mlir-opt", compiler_22(), "--export", "out", cwd=folder)[1]


@pytest.mark.parametrize(
    ("root", "body", "verdict", "words"),
    [
        ("my.pick", 'rewriter.create("my.pick", op.b, op.a, op.mode)', "proved", ""),
        ("my.pick", 'rewriter.create("arith.maxsi", op.a, op.b) if op.mode == "high" else None', "proved", ""),
        ("my.pick", 'rewriter.create("arith.maxsi", op.a, op.b)', "refuted", "must equal the source"),
        ("my.pick", "op.a if op.type.width == 7 else None", "vacuous", "`op.type.width == 7` at rules.py:4 never"),
        ("my.pick", 'op.a if op.mode == "middle" else None', "error", "Mode has no case 'middle'; it has low, high"),
        (
            "arith.minsi",
            'rewriter.create("my.pick", op.lhs, op.rhs, "low") if op.type.is_integer else None',
            "refuted",
            "of an even width",
        ),
        ("my.offset", 'rewriter.create("my.offset", op.input, [op.amounts[1], op.amounts[0]])', "proved", ""),
        (
            "my.offset",
            'rewriter.create("my.offset", op.input, [op.amounts[0]] * 2)',
            "refuted",
            "must equal the source",
        ),
        ("my.offset", 'rewriter.create("my.offset", op.input, [op.amounts[0]])', "refuted", "needs its amounts to be"),
        ("my.bias", 'rewriter.create("arith.addi", rewriter.constant(op.bias), op.input)', "proved", ""),
        ("my.bias", "op.input", "refuted", "must equal the source"),
        ("my.loop", "None", "unsupported", "`CustomOp`"),
    ],
)
def test_a_rule_about_such_an_op(root, body, verdict, words, folder):
    write_rules(folder / "rules.py", f'@pattern("{root}")\ndef rule(op, rewriter):\n    return {body}\n')
    [result] = checked(folder, "rules.py")
    assert (result["verdict"], words in (result["reason"] or "")) == (verdict, True), result["reason"]
    if result["counterexample"]:
        text = (folder / result["counterexample"]).read_text()
        assert compiler_for("mlir-opt-22").run(text, ["--allow-unregistered-dialect"]).succeeded


def test_a_pattern_reads_its_enum_in_cpp(folder):
    (folder / "folds.td").write_text(
        """include "MyOps.td"
        include "mlir/IR/PatternBase.td"
        include "mlir/Dialect/Arith/IR/ArithOps.td"
        def IsLow : Constraint<CPred<"$0.getValue() == ::my::Mode::Low">>;
        def Right : Pat<(My_PickOp $a, $b, $mode), (Arith_MinSIOp $a, $b), [(IsLow $mode)]>;
        def Wrong : Pat<(My_PickOp $a, $b, $mode), (Arith_MaxSIOp $a, $b), [(IsLow $mode)]>;"""
    )
    assert [each["verdict"] for each in checked(folder, "folds.td")] == ["proved", "refuted"]


def function(op, type_):
    return f"func.func @f(%x: {type_}, %y: {type_}) -> {type_} {{\n%0 = {op}\nreturn %0 : {type_}\n}}\n"


def test_functions_have_such_ops(folder):
    def pick(mode, type_):
        return function(f'"my.pick"(%x, %y) {{mode = #my.mode<{mode}>}} : ({type_}, {type_}) -> {type_}', type_)

    def offset(amounts):
        return function(f'"my.offset"(%x) {{amounts = array<i64: {amounts}>}} : (i64) -> i64', "i64")

    pairs = [
        (pick("high", "i8"), function("arith.maxsi %x, %y : i8", "i8")),
        (pick("high", "i8"), pick("low", "i8")),
        (pick("low", "i7"), pick("low", "i7")),
        (offset("1, 4"), offset("3, 2")),
        (offset("1, 4"), offset("5")),
    ]
    verdicts = [each["verdict"] for each in validated(folder, pairs, *OPTIONS)]
    assert verdicts == ["proved", "refuted", "error", "proved", "error"]


def test_a_change_to_the_ods_is_not_hidden_by_the_cache(folder):
    write_rules(
        folder / "rules.py",
        '@fold("my.pick")\ndef rule(op):\n    return op.a if op.type.width == 2 and op.a == op.b else None\n',
    )
    assert checked(folder, "rules.py")[0]["verdict"] == "proved"
    (folder / "include" / "MyOps.td").write_text(ODS.replace("% 2 == 0", "% 2 == 1"))
    assert checked(folder, "rules.py")[0]["verdict"] == "vacuous"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("--ops", "my.py"), "name its ODS with --ops FILE.td"),
        (("--ops", "my.py", "--ops", "my.td"), "my.td:1: could not find include file 'MyOps.td'; -I adds a folder"),
    ],
)
def test_missing_ods_is_a_clear_error(options, words, folder):
    (folder / "f.mlir").write_text(function("arith.addi %x, %y : i8", "i8"))
    done = verify("tv", "f.mlir", "f.mlir", *options, "--mlir-opt", tool("mlir-opt-22"), cwd=folder)
    assert (done.returncode, words.lower() in (done.stdout + done.stderr).lower()) == (2, True), done.stderr

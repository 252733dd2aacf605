"""What a project outside LLVM writes: packs, matchers and attributes of its own, and ops that compute on integers."""

import pytest
from support import verify_json

pytestmark = pytest.mark.compiler

ODS = """
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
def Wire_Dialect : Dialect { let name = "wire"; let cppNamespace = "::wire"; }
def Wire_SumAttr : AttrDef<Wire_Dialect, "Sum"> {
  let mnemonic = "sum";
  let extraClassDeclaration = [{
    static APInt of(APInt a, APInt b) { return a + b; }
  }];
}
def Wire_Symmetric : NativeOpTrait<"IsCommutative"> { let cppNamespace = "::wire::OpTrait"; }
def Wire_AddOp : Op<Wire_Dialect, "add", [SameOperandsAndResultType, Wire_Symmetric]> {
  let arguments = (ins Variadic<AnySignlessInteger>:$inputs);
  let results = (outs AnySignlessInteger:$result);
}
def Wire_ConstantOp : Op<Wire_Dialect, "constant", [ConstantLike, AllTypesMatch<["value", "result"]>]> {
  let arguments = (ins APIntAttr:$value);
  let results = (outs AnySignlessInteger:$result);
}
def Wire_PickOp : Op<Wire_Dialect, "pick", [SameOperandsAndResultType]> {
  let arguments = (ins AnyTypeOf<[AnySignlessInteger, F32]>:$first, AnyTypeOf<[AnySignlessInteger, F32]>:$second);
  let results = (outs AnyTypeOf<[AnySignlessInteger, F32]>:$result);
}
def Wire_DivOp : Op<Wire_Dialect, "div", [SameOperandsAndResultType]> {
  let arguments = (ins AnySignlessInteger:$lhs, AnySignlessInteger:$rhs);
  let results = (outs AnySignlessInteger:$result);
}
"""
MEANINGS = """
from verify.api import CustomOp, unspecified_if

class AddOp(CustomOp):
    name = "wire.add"

    def compute(self, inputs):
        return sum(inputs[1:], inputs[0])

class ConstantOp(CustomOp):
    name = "wire.constant"

class PickOp(CustomOp):
    name, constant_op_name = "wire.pick", "wire.constant"

    def meaning(self, rewriter, first, second):
        return first

class DivOp(CustomOp):
    name = "wire.div"

    def compute(self, lhs, rhs):
        unspecified_if(rhs == 0)
        return lhs.udiv(rhs)
"""
HEAD = """
#include "Wire.h.inc"
using mlir::Value;
using namespace mlir;
using namespace wire;
template <typename A, typename B> struct Either {
  Either(A a, B b) : a(a), b(b) {}
  bool match(Operation *op) { return a.match(op) || b.match(op); }
  A a;
  B b;
};
template <typename New, typename... Args>
static void replace(PatternRewriter &rewriter, Operation *op, Args &&...args) {
  if (!op->hasAttr("wire.name"))
    rewriter.replaceOpWithNewOp<New>(op, std::forward<Args>(args)...);
}
"""
TWO = "if (op.getNumOperands() != 2) return failure(); Value a = op.getOperand(0), b = op.getOperand(1);"
DIVISOR = "if (!matchPattern(op.getRhs(), Either(m_One(), {}))) return failure(); rewriter.replaceOp(op, op.getLhs());"
CONSTANTS = (
    "APInt x, y; if (!matchPattern(a, m_ConstantInt(&x)) || !matchPattern(b, m_ConstantInt(&y))) return failure();"
    " replace<arith::ConstantOp>(rewriter, op, IntegerAttr::get(op.getType(), SumAttr::of(x, {})));"
)
SWAP = "if (!op->hasTrait<{}>()) return failure(); replace<AddOp>(rewriter, op, op.getType(), ValueRange{{b, a}});"
PATTERNS = {
    "ByOneOrZero": ("DivOp", DIVISOR.format("m_Zero()"), "proved"),
    "ByAnything": ("DivOp", DIVISOR.format("m_Constant()"), "refuted"),
    "Sums": ("AddOp", TWO + CONSTANTS.format("y"), "proved"),
    "Doubles": ("AddOp", TWO + CONSTANTS.format("x"), "refuted"),
    "HasOwnTrait": ("AddOp", TWO + SWAP.format("wire::OpTrait::IsCommutative"), "proved"),
    "HasItsNamesake": ("AddOp", TWO + SWAP.format("mlir::OpTrait::IsCommutative"), "vacuous"),
}


def checked(tmp_path, text, *options):
    for name, contents in {"Wire.td": ODS, "wire.py": MEANINGS, "Wire.cpp": HEAD + text}.items():
        (tmp_path / name).write_text(contents)
    _, results = verify_json("check", tmp_path / "Wire.cpp", tmp_path / "wire.py", "-j1", *options)
    return {each["name"].removesuffix("::matchAndRewrite"): each for each in results}


def pattern(name, op, body, head=""):
    return (
        f"{head} struct {name} : OpRewritePattern<{op}> {{ LogicalResult matchAndRewrite({op} op,"
        f" PatternRewriter &rewriter) const override {{ {body} return success(); }} }};\n"
    )


def test_each_pattern_gets_its_verdict_from_the_included_ods(tmp_path):
    results = checked(tmp_path, "".join(pattern(name, op, body) for name, (op, body, _) in PATTERNS.items()))
    assert {name: each["verdict"] for name, each in results.items()} == {n: own[2] for n, own in PATTERNS.items()}
    assert results["Sums"]["scope"]["discardable attributes"] == "none"


def test_a_registration_that_reads_as_a_comparison_is_found(tmp_path):
    text = "template <class T> struct Tag {};" + pattern(
        "Any", "Own", DIVISOR.format("m_One()"), "template <class Own, class T>"
    )
    text += "void add(RewritePatternSet &set, MLIRContext *c) { set.add<Any<wire::DivOp, Tag<wire::DivOp>>>(c); }"
    assert {name: each["verdict"] for name, each in checked(tmp_path, text).items()} == {
        "Any<DivOp, Tag<DivOp>>": "proved"
    }


@pytest.mark.parametrize(("operand", "verdict"), [("First", "proved"), ("Second", "refuted")])
def test_a_fold_is_dropped_where_the_constant_op_cannot_hold_its_attribute(tmp_path, operand, verdict):
    text = f"OpFoldResult PickOp::fold(FoldAdaptor adaptor) {{ return adaptor.get{operand}(); }}"
    result = checked(tmp_path, text)["PickOp::fold"]
    assert result["verdict"] == verdict
    assert {fault["kind"] for fault in result["faults"]} <= {"miscompile"}
    assert "wire.constant" in result["scope"]["materializeConstant"]


@pytest.mark.parametrize(
    ("head", "test"),
    [
        ("template <class T> struct Two { Two(T a, long b) : a(a), b(b) {} T a, b; };", "Two(1, 1l << 32).b == 0"),
        (
            "template <class A, class B> Either(A, B) -> Either<B, B>;",
            "!matchPattern(op.getRhs(), Either(m_One(), m_One()))",
        ),
    ],
)
def test_arguments_are_not_deduced_where_that_may_convert_them(tmp_path, head, test):
    body = f"if ({test}) return failure(); rewriter.replaceOp(op, op.getLhs());"
    result = checked(tmp_path, head + pattern("Own", "DivOp", body))["Own"]
    assert result["verdict"] == "unsupported"
    assert "deducing" in result["reason"]

"""Finding the entry points of a file, and the helpers in its tree."""

import json

import pytest
from support import verify_json, write_rules
from support.cpp import HEAD, fold, judged_cpp, loaded, loaded_from, pattern, result_in, write_tree
from support.patterns import DRR_PRELUDE, compiler_22

pytestmark = pytest.mark.compiler

HEADER = "namespace mlir { Value sameOperand(Value a, Value b); }"
HELPER = '#include "acme/Utils/Same.h"\nusing namespace mlir;\n'
HELPER += "Value mlir::sameOperand(Value a, Value b) { return a == b ? a : Value(); }"
USER = (
    HEAD
    + '#include "acme/Utils/Same.h"\n'
    + fold("arith::AndIOp", "if (!getType().isInteger(8)) return {};\nreturn sameOperand(getLhs(), getRhs());")
)


@pytest.mark.parametrize("source", ["lib/Utils/Same.cpp", "lib/Utils/Same.cc", "lib/Utils/Same.cxx"])
def test_a_helper_is_run_from_the_source_that_goes_with_its_header(tmp_path, source):
    write_tree(tmp_path, {"include/acme/Utils/Same.h": HEADER, source: HELPER, "lib/IR/own.cpp": USER})
    assert result_in(loaded_from(tmp_path / "lib/IR/own.cpp")).verdict == "proved"


@pytest.mark.parametrize("named_by", ["-I", "compile_commands.json"])
def test_a_folder_elsewhere(tmp_path, named_by):
    files = {"far away/acme/Utils/Same.h": HEADER, "far away/acme/Utils/Same.cpp": HELPER, "own/own.cpp": USER}
    command = {"directory": str(tmp_path / "own"), "file": "own.cpp", "command": "c++ '-I../far away' own.cpp"}
    write_tree(
        tmp_path, files | ({} if named_by == "-I" else {"own/build/compile_commands.json": json.dumps([command])})
    )
    own = loaded_from(tmp_path / "own/own.cpp", [str(tmp_path / "far away")] * (named_by == "-I"))
    assert (result_in(own).verdict, own.notes) == ("proved", [])


def test_a_helper_without_a_source_costs_only_the_paths_through_it():
    body = "if (getType().isInteger(8)) return getLhs();\nreturn elsewhere(getLhs());"
    result = judged_cpp("Value elsewhere(Value);\n" + fold("arith::AddIOp", body))
    assert result.kind == "miscompile"
    [part] = result.undecided
    assert "elsewhere is declared at" in part.reason
    assert part.site.line == result.counterexample.site.line + 1


def test_each_kind_of_entry_point_is_listed():
    declines = "{ return failure(); }\n"
    text = (
        f"LogicalResult arith::AddIOp::canonicalize(AddIOp op, PatternRewriter &rewriter) {declines}"
        f"static LogicalResult plain(arith::AddIOp op, PatternRewriter &rewriter) {declines}"
        "struct Later : OpRewritePattern<arith::AddIOp> {"
        " LogicalResult matchAndRewrite(arith::AddIOp, PatternRewriter &) const; };\n"
        f"LogicalResult Later::matchAndRewrite(arith::AddIOp op, PatternRewriter &rewriter) const {declines}"
        f"template <class Op> {pattern('Base', 'Op', 'return failure();')}"
        "struct Derived : Base<arith::OrIOp> {};\n"
        f"template <class Op> {pattern('Forgotten', 'Op', 'return failure();')}"
        "struct Lowering : OpConversionPattern<arith::AddIOp> {\n"
        f"  LogicalResult matchAndRewrite(arith::AddIOp, OpAdaptor, ConversionPatternRewriter &) const {declines} }};\n"
        "struct HandMadeOp : Op<HandMadeOp> { OpFoldResult fold(ArrayRef<Attribute>) { return {}; } };\n"
        "void populate(RewritePatternSet &set) { set.add(plain); }\n"
    )
    own = loaded(text)
    assert {rule.name.removesuffix("::matchAndRewrite"): result_in(own, rule.name).verdict for rule in own.rules} == {
        **dict.fromkeys(("AddIOp::canonicalize", "plain", "Later", "Derived"), "vacuous"),
        **dict.fromkeys(("Forgotten", "Lowering", "HandMadeOp::fold"), "unsupported"),
    }


def test_each_way_to_register_a_template_is_seen():
    ways = {
        "AddIOp": "(RewritePatternSet *p) { p->add<T>(p->getContext()); }",
        "SubIOp": "(RewritePatternSet &p) { p.add(std::make_unique<T>(p.getContext())); }",
        "MulIOp": "(MLIRContext *c) { auto p = RewritePatternSet(c); p.add<T>(c); }",
        "OrIOp": "(Holder &holder) { holder.set.insert<T>(nullptr); holder.names.insert<Other>(1); }",
    }
    text = f"template <class Op> {pattern('Own', 'Op', 'return failure();')}"
    text += "".join(f"void for{op}{way.replace('<T>', f'<Own<arith::{op}>>')}\n" for op, way in ways.items())
    assert {rule.name for rule in loaded(text).rules} == {f"Own<{op}>::matchAndRewrite" for op in ways}


ODS = """include "mlir/IR/OpBase.td"
def Acme_Dialect : Dialect { let name = "acme"; let cppNamespace = "::mlir::acme"; }
class Acme_Op<string name> : Op<Acme_Dialect, name, [AllTypesMatch<["input", "result"]>]> {
  let arguments = (ins I8:$input);
  let results = (outs I8:$result);
  let hasFolder = 1;
}
def Acme_NegateOp : Acme_Op<"negate"> { let extraClassDeclaration = [{ Value inner() { return getInput(); } }]; }
def Acme_OtherOp : Acme_Op<"other">;
"""
MEANING = """
class Negate(CustomOp):
    name = "acme.negate"
    def meaning(self, rewriter, x):
        return rewriter.create("arith.subi", rewriter.constant(integer_attr(x.type, 0)), x)
"""


def test_a_dialect_of_ones_own_and_a_fold_that_its_ods_promises(tmp_path):
    body = "auto first = inner().getDefiningOp<NegateOp>();\nreturn first ? first.inner() : Value();"
    source = '#include "acme/AcmeOps.h.inc"\nusing namespace mlir;\nusing namespace acme;\n' + fold("NegateOp", body)
    write_tree(tmp_path, {"include/acme/AcmeOps.td": ODS, "lib/Acme.cpp": source})
    options = "--ops", write_rules(tmp_path / "acme.py", MEANING), "--ops", "include/acme/AcmeOps.td"
    status, results = verify_json("check", "lib/Acme.cpp", *options, "--mlir-opt", compiler_22(), cwd=tmp_path)
    assert [(each["name"], each["verdict"]) for each in results] == [
        ("NegateOp::fold", "proved"),
        ("OtherOp::fold", "unsupported"),
    ]
    assert (status, "hasFolder" in results[1]["reason"]) == (3, True)


@pytest.mark.parametrize("includer", ["own.cpp", "own.cc"])
def test_the_natives_of_drr_come_from_the_source_that_includes_it(tmp_path, includer):
    patterns = (
        DRR_PRELUDE + 'def Drop : Pat<(Arith_AddIOp $x, $y, $_), (replaceWithValue $x), [(If<"isSmall($0)"> $y)]>;'
    )
    helper = "static bool isSmall(Value v) { return v.getType().isInteger(8) && matchPattern(v, MATCHER()); }\n"
    for matcher, verdict in (("m_Zero", "proved"), ("m_One", "refuted")):
        source = HEAD + helper.replace("MATCHER", matcher) + '#include "Rules.inc"\n'
        write_tree(tmp_path, {"Rules.td": patterns, includer: source})
        _, [result] = verify_json("check", "Rules.td", "--mlir-opt", compiler_22(), cwd=tmp_path)
        assert result["verdict"] == verdict

"""Ways in which a reader of C++ could prove what is false. Each case is wrong unless it is read as a compiler would."""

import pytest
from support import verify_json
from support.cpp import HEAD, fold, judged_cpp, line_of, loaded, loaded_from, pattern, result_in, write_tree
from support.patterns import compiler_22, outcome

pytestmark = pytest.mark.compiler

WRONG = "miscompile"


def drops_addend_if(name, test, before=""):
    """x + c -> x, for an i8 constant whose value is `c`."""
    return pattern(
        name,
        "arith::AddIOp",
        f"""IntegerAttr constant;
        if (!op.getType().isInteger(8) || !matchPattern(op.getRhs(), m_Constant(&constant))) return failure();
        int64_t c = constant.getInt();
        {before}
        if (!({test})) return failure();
        rewriter.replaceOp(op, op.getLhs());
        return success();""",
    )


HELPERS = """
namespace other { enum class CmpIPredicate { ne, eq }; }
static void bump(SmallVector<int64_t> copy, SmallVector<int64_t> &shared) { ++copy[0]; ++shared[0]; }
static std::optional<bool> nothing() { return {}; }
static FailureOr<bool> failing() { return failure(); }
static int64_t narrowed(function_ref<uint8_t()> make) { return make(); }
static int64_t difference(int64_t a, int64_t b) { return a - b; }
"""
# What comes before the test, the test, and the outcome.
CONDITIONS = {
    "Comparisons": ("int64_t n = 0;", "!(c < 0 || c > (n))", "proved"),
    "ComparisonsOffByOne": ("int64_t n = 1;", "!(c < 0 || c > (n))", WRONG),
    "ComparisonsByPointer": ("int64_t *i = &c, n = 2;", "!(*i < 0 || *i >= n)", WRONG),
    "VexingDeclaration": ("Builder builder(getContext());", "constant == builder.getZeroAttr(op.getType())", "proved"),
    "UnsignedArm": ("", "(c == 0 ? 0u : -1) >= 0", WRONG),
    "SignedArm": ("", "(c == 0 ? 0 : -1) >= 0", "proved"),
    "ConvertedResult": ("", "narrowed([&] { return c * 2; }) == 0", WRONG),
    "BoolAttribute": ("", "rewriter.getBoolAttr(c == 0).getValue() == true", "proved"),
    "Namesake": ("", "c == int(other::CmpIPredicate::eq)", WRONG),
    "Original": ("", "c == int(arith::CmpIPredicate::eq)", "proved"),
    "OptionalOfFalse": ("std::optional<bool> isZero = c == 0;", "isZero", WRONG),
    "EmptyOptional": ("", "c == 0 || nothing()", "proved"),
    "FailureOfBool": ("", "c == 0 || succeeded(failing())", "proved"),
    "CopiedVector": ("SmallVector<int64_t> a{0}, b{0}; bump(a, b);", "c == a[0]", "proved"),
    "SharedVector": ("SmallVector<int64_t> a{0}, b{0}; bump(a, b);", "c == b[0]", WRONG),
    "OrderOfArguments": ("int64_t n = 0;", "c == difference(n++, n)", "unsupported"),
}
FILE = HELPERS + "".join(drops_addend_if(name, test, before) for name, (before, test, _) in CONDITIONS.items())


@pytest.mark.parametrize("name", CONDITIONS)
def test_syntax_types_and_aliasing(name):
    assert outcome(judged_cpp(FILE, f"{name}::")).startswith(CONDITIONS[name][2])


def test_convert_changes_its_object():
    body = """FloatAttr constant;
        if (!getType().isF64() || !matchPattern(getRhs(), m_Constant(&constant))) return {};
        APFloat number = constant.getValue(), copy = number;
        bool loses;
        FloatType single = Builder(getContext()).getF32Type();
        NUMBER.convert(single.getFloatSemantics(), APFloat::rmNearestTiesToEven, &loses);
        return number.isNegZero() ? getLhs() : Value();"""
    assert judged_cpp(fold("arith::AddFOp", body.replace("NUMBER", "number"))).kind == WRONG
    assert judged_cpp(fold("arith::AddFOp", body.replace("NUMBER", "copy"))).verdict == "proved"


def test_entry_points_from_a_macro_and_from_a_header_are_seen(tmp_path):
    header = "template <typename Op>\n" + pattern(
        "TakeLeft", "Op", "rewriter.replaceOp(op, op.getLhs()); return success();"
    )
    source = """#include "own.h"
        #define FOLD(OP) OpFoldResult arith::OP::fold(FoldAdaptor) { return getLhs(); }
        FOLD(SubIOp)
        void populate(RewritePatternSet &set) { set.add<TakeLeft<arith::MulIOp>, Elsewhere>(set.getContext()); }
    """
    write_tree(tmp_path, {"own.h": "using namespace mlir;\n" + header, "own.cpp": HEAD + source})
    own = loaded_from(tmp_path / "own.cpp")
    outcomes = {rule.name: outcome(result_in(own, rule.name)).partition(":")[0] for rule in own.rules}
    assert outcomes == {
        "SubIOp::fold": WRONG,
        "TakeLeft<MulIOp>::matchAndRewrite": WRONG,
        "Elsewhere::matchAndRewrite": "unsupported",
    }


def test_code_under_a_condition_that_only_a_build_decides_is_refused():
    result = judged_cpp(fold("arith::AddIOp", "#if FAST\nreturn getLhs();\n#endif\nreturn {};"))
    assert result.verdict == "unsupported"
    assert "`#if FAST`" in result.reason


def _of_elements(step, decline=""):
    return fold(
        "arith::DivUIOp",
        f"""auto a = dyn_cast_if_present<DenseIntElementsAttr>(adaptor.getLhs());
        auto b = dyn_cast_if_present<DenseIntElementsAttr>(adaptor.getRhs());
        if (!a || !b || a.getType() != getType() || b.getType() != getType() || !a.getElementType().isInteger(8))
          return {{}};
        SmallVector<APInt> results;
        bool flag = false;
        for (int64_t i = 0; i < a.getNumElements(); ++i) {{
          APInt x = a.getValues<APInt>()[i], y = b.getValues<APInt>()[i];
          {step}
        }}
        if (flag) return {{}};
        return DenseElementsAttr::get(a.getType(), results);""",
    )


@pytest.mark.parametrize(("place", "verdicts"), [(-1, {"proved"}), (2, {"refuted"}), (1000, {"refuted", "unknown"})])
@pytest.mark.slow
def test_a_fault_at_one_element_is_never_proved(place, verdicts, tmp_path):
    step = f"results.push_back(y.isZero() || i == {place} ? x : x.udiv(y));"
    (tmp_path / "own.cpp").write_text(HEAD + _of_elements(step))
    # The search for a far element takes minutes, but a proof would come as soon as that of the right fold does.
    options = "--mlir-opt", compiler_22(), "--max-rank", 2, "--timeout", 15 if place == 1000 else 120
    _, [result] = verify_json("check", "own.cpp", *options, cwd=tmp_path)
    assert result["verdict"] in verdicts


@pytest.mark.parametrize(("update", "verdict"), [("|=", "proved"), ("=", "refuted")])
def test_a_flag_that_is_overwritten_speaks_for_the_last_element_alone(update, verdict):
    step = f"flag {update} !y.isOne(); results.push_back(x);"
    assert judged_cpp(_of_elements(step)).verdict == verdict


def test_a_default_template_argument_decides_whether_poison_is_passed_on():
    call = "return constFoldBinaryOp<IntegerAttr{}>(adaptor.getOperands(), [](APInt a, APInt b) {{ return a + b; }});"
    only_poison = "if (!isa_and_nonnull<ub::PoisonAttr>(adaptor.getLhs())) return {};\n"
    assert judged_cpp(fold("arith::AddIOp", only_poison + call.format(""))).verdict == "proved"
    assert judged_cpp(fold("arith::AddIOp", only_poison + call.format(", APInt, void"))).verdict == "vacuous"


@pytest.mark.parametrize(
    ("reset", "verdict"), [("", "refuted"), ("setOverflowFlags(arith::IntegerOverflowFlags::none);", "proved")]
)
def test_a_fold_in_place_keeps_its_flags(reset, verdict):
    body = f"""auto inner = getIn().getDefiningOp<arith::TruncIOp>();
        if (!inner) return {{}};
        getInMutable().assign(inner.getIn()); {reset}
        return getResult();"""
    assert judged_cpp(fold("arith::TruncIOp", body)).verdict == verdict


def test_the_adaptor_keeps_the_constants_that_the_op_had():
    body = """if (!getType().isInteger(8)) return {};
        Value lhs = getLhs(), rhs = getRhs();
        getLhsMutable().assign(rhs); getRhsMutable().assign(lhs);
        if (matchPattern(adaptor.getRhs(), m_Zero())) return getLhs();
        return getResult();"""
    assert judged_cpp(fold("arith::AddIOp", body)).kind == WRONG


def test_create_or_fold_runs_the_other_fold_or_says_that_it_did_not():
    body = """if (!op.getType().isInteger(8)) return failure();
        rewriter.replaceOp(op, rewriter.createOrFold<arith::OrIOp>(op.getLoc(), op.getRhs(), op.getLhs()));
        return success();"""
    swap = pattern("Swap", "arith::OrIOp", body)
    assert "taken not to fold arith.ori" in judged_cpp(swap).scope["createOrFold"]
    assert judged_cpp(swap + fold("arith::OrIOp", "return getLhs();"), "Swap").kind == WRONG


@pytest.mark.parametrize(
    "question", ["v.getDefiningOp<arith::OrIOp>()", "isa<OpResult>(v)", "v != a", "!matchPattern(v, m_Zero())"]
)
def test_what_a_fold_that_was_not_found_gives_cannot_be_asked_about(question):
    body = f"""if (!op.getType().isInteger(8)) return failure();
        Value a = op.getLhs(), v = rewriter.createOrFold<arith::OrIOp>(op.getLoc(), op.getRhs(), a);
        rewriter.replaceOp(op, {question} ? v : op.getRhs());
        return success();"""
    result = judged_cpp(pattern("Asks", "arith::OrIOp", body))
    assert (result.verdict.value, "the fold of arith.ori" in result.reason) == ("unsupported", True)


def test_a_constant_may_be_on_the_left():
    body = """if (!getType().isInteger(8) || !(adaptor.getLhs() || adaptor.getRhs())) return {};
        return cast<IntegerAttr>(adaptor.getRhs()).getValue().isZero() ? getLhs() : Value();"""
    result = judged_cpp(fold("arith::AddIOp", body))
    assert any("not null" in each.reason for each in result.faults)


def test_a_failed_assertion_is_a_fault_and_hides_no_other():
    text = fold("arith::AddIOp", "assert(getType().isInteger(8));\nreturn getLhs();")
    faults = {(each.kind, each.latent, each.site.line) for each in judged_cpp(text).faults}
    assert faults == {("crash", True, line_of(text, "assert")), (WRONG, False, line_of(text, "return"))}


@pytest.mark.parametrize(("stop", "is_latent"), [("llvm_unreachable", True), ("llvm::report_fatal_error", False)])
def test_a_build_without_assertions_may_run_past_what_is_unreachable(stop, is_latent):
    [fault] = judged_cpp(fold("arith::AddIOp", f'if (getLhs() == getRhs()) {stop}("same");\nreturn {{}};')).faults
    assert (fault.kind, fault.latent) == ("crash", is_latent)


def test_what_only_a_build_without_assertions_does_is_checked():
    body = 'if (getType().isInteger(8)) return {};\nassert(getType().isInteger(8) && "in" "parts");\nreturn getLhs();'
    faults = judged_cpp(fold("arith::AddIOp", body)).faults
    assert {(each.kind, each.latent) for each in faults} >= {("crash", True), (WRONG, False)}


def test_a_statement_that_no_input_reaches_is_listed():
    body = """if (isa<MemRefType>(getType()))
          return getRhs();
        return getLhs() == getRhs() && getLhs().getType() == getType() ? getLhs() : Value();"""
    result = judged_cpp(text := fold("arith::AndIOp", body))
    assert result.verdict == "proved"
    assert [each.site.line for each in result.coverage.unreached] == [line_of(text, "return getRhs")]


def test_helpers_come_from_the_files_own_tree_before_the_installed_one(tmp_path):
    own = "template <class A> Attribute constFoldBinaryOp(ArrayRef<Attribute> both, auto) { return both[0]; }"
    text = fold(
        "arith::AddFOp",
        "return constFoldBinaryOp<FloatAttr>(adaptor.getOperands(), [](APFloat a, APFloat b) { return a + b; });",
    )
    write_tree(tmp_path, {"include/mlir/Dialect/CommonFolders.h": own, "lib/own.cpp": HEAD + text})
    assert result_in(loaded_from(tmp_path / "lib/own.cpp")).kind == WRONG
    assert result_in(loaded(text)).verdict == "proved"


@pytest.mark.parametrize(
    ("debug", "verdict"), [("if (a != b) return {};", "unsupported"), ("assert(a == b);", "refuted")]
)
def test_a_guard_that_only_a_build_with_assertions_has_proves_nothing(debug, verdict):
    body = "if (!getType().isInteger(8)) return {};\n"
    body += f"Value a = getLhs(), b = getRhs();\n#ifndef NDEBUG\n{debug}\n#endif\nreturn a;"
    assert judged_cpp(fold("arith::AndIOp", body)).verdict == verdict


def test_a_rewrite_of_a_quantized_type_is_not_proved_from_one_storage_type():
    body = """if (op.getInput2().getType() != op.getType() || !op.getType().hasStaticShape()) return failure();
        auto quantized = dyn_cast<quant::UniformQuantizedType>(op.getType().getElementType());
        bool isWide = quantized && quantized.getStorageType().isInteger(16);
        if (!isWide && op.getInput2() != op.getInput3()) return failure();
        rewriter.replaceOp(op, op.getInput2());
        return success();"""
    headers = '#include "mlir/Dialect/Tosa/IR/TosaOps.h"\n#include "mlir/Dialect/Quant/IR/QuantTypes.h"\n'
    result = judged_cpp(headers + pattern("Wide", "tosa::SelectOp", body))
    assert result.verdict == "unsupported"
    assert "is a quant::UniformQuantizedType" in result.reason

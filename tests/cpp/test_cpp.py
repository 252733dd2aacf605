"""The C++ inside patterns, and the natives that it calls."""

import pytest
from support.patterns import judged_drr, outcome

pytestmark = pytest.mark.compiler

ZERO = '(Arith_ConstantOp (Call<"$_builder.getZeroAttr($0.getType())"> $x))'


def _zeroing(test):
    condition = f"[&](Type t) -> bool {{ {test} }}($0.getType())"
    return f"def : Pat<(Arith_XOrIOp $x, $x), {ZERO}, [(If<[{{ {condition} }}]> $x)]>;"


def zero_if(test, natives="", among=()):
    """xori(x, x) -> 0, which needs a static shape. `t` is the type of x."""
    return outcome(judged_drr(_zeroing(test), natives, map(_zeroing, among)))


SPELLINGS = [
    "return t.isIntOrIndex();",
    "return isa<IntegerType, IndexType, VectorType>(t);",
    "return !::llvm::isa<::mlir::TensorType>(t) or t.cast<TensorType>().hasStaticShape();",
    "auto s = dyn_cast<ShapedType>(t); return s ? s.hasRank() && s.getNumDynamicDims() == 0 : true;",
    "if (auto s = dyn_cast<RankedTensorType>(t); s) return llvm::none_of(s.getShape(), ShapedType::isDynamic); "
    "return false;",
    "return isa<RankedTensorType>(t) && !is_contained(cast<ShapedType>(t).getShape(), ShapedType::kDynamic);",
    "auto s = dyn_cast<RankedTensorType>(t); if (!s) return false; bool fine = true;"
    " for (int64_t size : s.getShape()) /* ? is negative */ fine &= size >= 0; return fine;",
    "auto s = dyn_cast<RankedTensorType>(t); if (!s || s.getEncoding()) return false; int64_t i;"
    " for (i = 0; i < s.getRank(); ++i) if (RankedTensorType::isDynamic(s.getDimSize(i))) break;"
    " return i == s.getRank();",
]


@pytest.mark.parametrize("test", SPELLINGS)
def test_a_constraint_that_suffices_in_any_spelling(test):
    assert zero_if(test, among=SPELLINGS) == "proved: "


TOO_WEAK = "crash: getZeroAttr needs a static shape"
"""What a constraint gives that lets a dynamic shape through."""

CONSTRAINTS = [
    ("return !isa<UnrankedTensorType>(t);", TOO_WEAK),
    ("return cast<ShapedType>(t).hasStaticShape() || !isa<ShapedType>(t);", "crash: cast<ShapedType>"),
    ("return !isa<ShapedType>(t) | cast<ShapedType>(t).hasStaticShape();", "crash: cast<ShapedType>"),
    ("return dyn_cast<ShapedType>(t).hasStaticShape();", "crash: a null handle"),
    ("return t.isIntOrIndex() && t.getIntOrFloatBitWidth() > 1;", "crash: getIntOrFloatBitWidth"),
    ("return isa<VectorType>(t) && cast<VectorType>(t).getDimSize(0) == 2;", "crash: a list index"),
    ("return isa<arith::OrIOp>($0.getDefiningOp());", "crash: isa needs a handle that is not null"),
    ("return t.isIndex() && $0.getDefiningOp()->getLoc();", "crash: following a pointer"),
    ("return t.isIndex() && isa_and_nonnull<arith::OrIOp>($0.getDefiningOp());", "proved"),
    ("auto op = $0.getDefiningOp<arith::AddIOp>(); return op && op.getLhs().getType().isIndex();", "proved"),
    ("return $0.use_empty();", "vacuous"),
    ("return t.isIndex() && other::isa<IndexType>(t);", "unsupported: cannot evaluate `other::isa<IndexType>(t)`"),
    ("return t.isIndex() && mystery(t, 1);", "unsupported: cannot evaluate `mystery(t, 1)`: mystery has no model"),
    ("return t.isIndex() || (false && mystery(t));", "proved"),
    ("return t.hasStaticShape();", "unsupported: cannot evaluate `t.hasStaticShape()`: only a ShapedType"),
    ("return t.isIndex() && $0.getDefiningOp() != nullptr;", "proved"),
    ("if (t.isIndex()) return true;", "crash: a function with a result must not end"),
    ("for (;;) {}", "unknown: cannot evaluate `for (;;) {}`: this loop does not end"),
    ("auto f = [](auto f) { return f(f); }; return f(f);", "unknown: cannot evaluate `f(f)`: a lambda recurses"),
    # The difference wraps, because `getWidth` makes the `?:` unsigned.
    ("return (true ? 1 : cast<IntegerType>(t).getWidth()) - 2 > 0 || t.isIndex();", TOO_WEAK),
    ("return t.isIndex() && (t.isIndex() ? 64 : t.getIntOrFloatBitWidth()) / 2 + 1 == 33;", "proved"),
    ("Attribute a; return t.isIndex() && matchPattern($0, m_Constant(&a)) && !getElementTypeOrSelf(a);", "proved"),
    ("auto c = $0.getDefiningOp<arith::ConstantIndexOp>(); return c && c.value() == 3;", "proved"),
    ("return t.isIndex() && $0.getDefiningOp<arith::ConstantIntOp>();", "vacuous"),
    ("return isa<VectorType>(t) && getElementTypeOrSelf(t).isInteger(8) && isConstantIntValue($0, -1);", "proved"),
    ("return isa<Float8E5M2Type, IndexType>(t);", "proved"),
    ("while (true) {}", "unknown: cannot evaluate `while (true) {}`"),
    ("bool b; return b;", "unsupported: cannot evaluate `return b;`: it has no value yet"),
    ("return t.isIndex(;", "unsupported"),
    ("auto a = APInt(8, 1); a = 256; return a == 256 || t.isIndex();", "proved"),
    ("return (true ? true : cast<IntegerType>(t).getWidth()) - 2 > 0 || t.isIndex();", TOO_WEAK),
    ("return (true ? 1 : mystery()) - 2 > 0 || t.isIndex();", "unsupported"),
    ("return (true ? 1 : 2.0) / 2 != 0 || t.isIndex();", "unsupported: cannot evaluate `(true ? 1 : 2.0) / 2`"),
    # An optional that holds 0 is true. What a native gives is not known where it is not called.
    ("return t.isIndex() && (t.isIndex() ? 0 : getConstantIntValue($0));", "unsupported"),
    ("return t.isIndex() && !(t.isIndex() ? false : matchPattern($0, m_Zero()));", "proved"),
    ("return (t.isIndex() ? 0 : getConstantIntValue($0)) && t.isIndex();", "crash: getSExtValue"),
    ("return succeeded(t.isIndex() ? success() : failure());", "proved"),
    ("int a = 1, b = 0; const int &r = std::max(a, b); a = 2; return r == 2 || t.isIndex();", TOO_WEAK),
    ("int n = 1; return [&](const int &r) { n = 2; return r; }(n) == 2 || t.isIndex();", TOO_WEAK),
    ("return 16777217 == 16777216.0f || t.isIndex();", TOO_WEAK),
    ("return t.isIndex() && $0.getDefiningOp<ub::PoisonOp>();", "proved"),
]


@pytest.mark.parametrize(("test", "expected"), CONSTRAINTS)
def test_a_constraint_is_run_as_cpp_would(test, expected):
    assert zero_if(test, among=dict(CONSTRAINTS)).startswith(expected)


def test_a_constant_need_not_come_from_arith():
    test = "return t.isIndex() && matchPattern($0, m_Zero()) && $0.getDefiningOp<arith::ConstantOp>().getValue();"
    result = judged_drr(_zeroing(test))
    assert outcome(result).startswith("crash: a null handle")
    assert result.counterexample.example.source.lines[0] == "%c0 = index.constant 0"
    of_i8 = judged_drr(_zeroing(test.replace("isIndex()", "isInteger(8)")))
    assert '"emitc.constant"() <{value = 0 : i8}>' in of_i8.counterexample.example.source.lines[0]


def test_what_has_no_model_is_quoted_with_its_line():
    result = judged_drr('def C : If<"odd($0)">;\n\ndef A : Pat<(Arith_OrIOp $x, $x), (replaceWithValue $x), [(C $x)]>;')
    assert str(result.location) == "own.td:7"
    assert (
        result.reason == "cannot evaluate `odd($0)`: odd has no model; a helper function needs a @native (at own.td:5)"
    )


FACTS = [
    "-1 > 0u",
    "-1l < 0u",
    "0u - 1 == 4294967295",
    "-7 / 2 == -3 && -7 % 2 == -1",
    "(uint8_t)300 == 44 && int8_t(200) == -56 && static_cast<unsigned>(-1) + 1 == 0",
    "(1 << 4 | 3) == 19 && (-8 >> 1) == -4 && ~0 == -1 && 010 == 8 && 0xFFFFFFFF + 1 == 0",
    "(true ? -1 : 0u) > 0",
    "[] { unsigned u = 0; int64_t l = 0; return (true ? 1 : u) - 2 > 0 && (true ? 1u : (l)) - 2 < 0; }()",
    "(true ? true : 0u) - 2 > 0 && (true ? -1 : static_cast<int64_t>(mystery())) < 0",
    "[] { bool o = false; bool *p = &o; unsigned char c = 255; return !*p && c++ == 255 && c == 0; }()",
    "[] { std::optional<unsigned> o = std::nullopt; return o.value_or(-1) > 0; }()",
    "[] { int n = 0; for (int i : {1, 2, 3, 4}) { if (i < 2) continue; if (i > 3) break; n += i; } return n == 5; }()",
    "std::numeric_limits<long int>::max() == INT64_MAX && UINT_MAX == -1u && std::abs(-3) == 3",
    "llvm::isPowerOf2_64(8) && !llvm::isPowerOf2_32(1l << 32) && llvm::Log2_64(9) == 3",
    "APInt(8, 24).countr_zero() == 3 && APInt(8, 0).countr_zero() == 8 && APInt(8, 6).exactLogBase2() < 0",
    "(APInt(8, 1) << 3) == APInt::getOneBitSet(8, 3) && 1 - APInt(8, 2) == APInt::getLowBitsSet(8, 8)",
    "[] { int w = 8, v = 255; APInt a(w, v); return a.abs() == 1 && a.getLimitedValue() == 255; }()",
    "$_builder.getF32FloatAttr(0.1).getValueAsDouble() > 0.1",
    "$_builder.getF32FloatAttr(-0.0).getValueAsDouble() == 0",
    "[] { uint8_t a = 255, b = 0; auto c = true ? a : b; c += 1; return c == 0; }()",
    "[] { uint8_t a = 255, b = 0; auto c = std::max(a, b); c += 1; return c == 0; }()",
    "[] { std::optional<uint8_t> o = 1; auto p = o; p = 256; return p && *p == 0; }()",
    "isa<ShapedType>(t) == failed(verifyCompatibleShape(t, IndexType::get($_ctxt)))",
    "1 + 2 * 3 == 7 && (1 | 2 & 0) == 1 && std::max(2, 3) == 3",
    "$_builder.getI8Type().getWidth() - 9 > 0",
    "APInt(8, 255) != -1 && APInt(64, -1, true) == -1",
    "APInt(8, 255).slt(0) && APInt(8, 255).uge(APInt(8, 3)) && (APInt(8, 255) + 1).isZero()",
    "APInt(8, 128).isPowerOf2() && !APInt(8, 6).isPowerOf2() && APInt(8, 128).ashr(7).isAllOnes()",
    "APInt(8, 200).logBase2() == 7 && APInt(8, 0).logBase2() == -1u",
    "APInt::getSignedMaxValue(8).sext(16).getSExtValue() == 127",
    "[] { bool o; APInt(8, 200).umul_ov(APInt(8, 2), o); return o; }()",
    "[] { int n = 1; auto f = [=] { return n; }; auto g = [&] { return n; }; n = 2; return f() + 1 == g(); }()",
    "cast<IntegerAttr>($_builder.getBoolAttr(true)).getInt() == -1 && $_builder.getBoolAttr(true).getValue() == 1",
    "$_builder.getI8IntegerAttr(1) != $_builder.getI16IntegerAttr(1) && !UnitAttr()",
    "[&] { FloatAttr f; return !matchPattern($_builder.getIndexAttr(1), m_Constant(&f)) && !f; }()",
    "m_NegZeroFloat().match($_builder.getF32FloatAttr(-0.0)) && !m_Zero().match($_builder.getF32FloatAttr(0))",
    "bitEnumContainsAll(FastMathFlags::fast, FastMathFlags::nsz | FastMathFlags::nnan)",
    "!bitEnumContainsAny(bitEnumClear(FastMathFlags::fast, FastMathFlags::nsz), FastMathFlags::nsz)",
    "invertPredicate(arith::CmpIPredicate::slt) == arith::CmpIPredicate::sge",
    "getScalarOrElementWidth($_builder.getIndexType()) == -1 && failed(getIntOrSplatIntValue(UnitAttr()))",
    "getIntOrSplatIntValue($_builder.getI8IntegerAttr(0)) && *getIntOrSplatIntValue($_builder.getIndexAttr(3)) == 3",
]


def test_facts_of_cpp():
    """Each is an assertion, so that a false one is a crash."""
    asserted = "".join(f"assert({fact});" for fact in FACTS)
    true, false = tests = [f"{asserted} {last} return t.isIndex();" for last in ("", f"assert(!({FACTS[0]}));")]
    assert zero_if(true, among=tests) == "proved: "
    assert zero_if(false, among=tests).startswith("crash: an assertion")


def test_a_shipped_native_can_be_replaced():
    text = """def A : Pat<
        (Arith_AddIOp:$r (Arith_AddIOp I8:$x, (ConstantLikeMatcher APIntAttr:$a), $f),
            (ConstantLikeMatcher APIntAttr:$b), $g),
        (Arith_AddIOp $x, (Arith_ConstantOp (Call<"addIntegerAttrs($_builder, $0...)"> $r, $a, $b)),
            (Call<"mlir::arith::mergeOverflowFlags($0, $1)"> $f, $g))>;"""
    assert outcome(judged_drr(text)).startswith("miscompile")
    own = '@native("mergeOverflowFlags")\ndef merge(a, b):\n    return a & b & OverflowFlags(nuw=True)'
    assert outcome(judged_drr(text, own)) == "proved: "


NATIVE_CALLS = [
    ("return succeeded(own::f(t)) && *own::f(t) == 0;", "0 if t.is_scalar else None", "proved"),
    ("return *own::f(t) == 0;", "0 if t.is_scalar else None", "crash: an empty optional"),
    ("return own::f(t).has_value();", "dyn_cast(VectorType, t).has_static_shape", "crash: a null handle"),
    ("return own::f(t, t).has_value();", "0", "error: the native own::f does not take 2 arguments"),
    ("return own::f(t).has_value();", "misspelt", "error: NameError"),
]


@pytest.mark.parametrize(("test", "body", "expected"), NATIVE_CALLS)
def test_a_native_is_checked_like_a_rule(test, body, expected):
    natives = f'@native("own::f", optional=True)\ndef f(t):\n    return {body}'
    assert zero_if(test, natives, among=[each for each, *_ in NATIVE_CALLS]).startswith(expected)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('op = value.defining_op("arith.ori")\n    out.value = op and op.lhs\n    return op is not None', "miscompile"),
        ("out.value = value\n    return True", "unsupported: `peel($_self, &$0)` must match a constant"),
    ],
)
def test_a_native_in_a_source_pattern(body, expected):
    text = 'def A : Pat<(Arith_ExtUIOp (Call<"peel($_self, &$0)"> I8:$x)), (Arith_ExtUIOp $x)>;'
    assert outcome(judged_drr(text, f'@native("peel")\ndef f(value, out):\n    {body}')).startswith(expected)

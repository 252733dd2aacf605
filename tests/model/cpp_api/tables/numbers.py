"""C++'s own operators, `APInt`, `APFloat` and the algorithms on lists."""

from cpp_api.calls import Table, asserted_in
from verify.cpp.values.integers import KINDS

TABLE = Table("numbers", headers=("mlir/Dialect/Utils/IndexingUtils.h", "llvm/ADT/APSInt.h"))
over = TABLE.over

APINT_CPP, APFLOAT_CPP = asserted_in("llvm/lib/Support/APInt.cpp"), asserted_in("llvm/lib/Support/APFloat.cpp")
COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")

# C++'s integers

for kinds in ("int a, int b", "int a, unsigned b", "unsigned a, int64_t b", "uint64_t a, int b", "uint8_t a, int8_t b"):
    for sign in ("+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "==", "<"):
        over(kinds)(f"a {sign} b")
    over(f"bool c, {kinds}")("c ? a : b")
for kind in ("int", "unsigned", "int8_t", "bool"):
    over(f"{kind} a")("tuple_of(+a, ~a, !a)")
    over(f"{kind} a")("-a")
for kind in KINDS:
    over("int64_t a")(f"tuple_of(static_cast<{kind}>(a), std::numeric_limits<{kind}>::max())")

call = over("")
call("tuple_of(std::numeric_limits<int>::min(), INT64_MIN, INT32_MAX, UINT_MAX, UINT64_MAX)")
call("tuple_of(1, 1u, 1l, 2147483648, 0x80000000, 017, 0b11, 1'000ull, 0.1)")
call("tuple_of(ShapedType::kDynamic, IndexType::kInternalStorageBitWidth)", "(DYNAMIC, 64)")

call = over("int64_t a, int64_t b")
for sign in ("+", "-", "*", "%", *COMPARISONS):
    call(f"a {sign} b", f"a {sign} b")
call("a / b", "a // b")
call("tuple_of(std::min(a, b), std::max(a, b))")
call("tuple_of(a && b, a || b)", "(all_of([a != 0, b != 0]), any_of([a != 0, b != 0]))")
call("b == 0 ? a : a / b", "when(b == 0, a, lambda: a // b)")
call("llvm::divideCeilSigned(a, b)", "divide_ceil(a, b)")
call("llvm::divideFloorSigned(a, b)")
call("llvm::mod(a, b)")
call("int64_t r; return bool(llvm::AddOverflow(a, b, r));", "add_overflows(a, b)")
call("int64_t r; return bool(llvm::MulOverflow(a, b, r));", "mul_overflows(a, b)")
over("int64_t c, int64_t a, int64_t b")("int(c + uint64_t(a) * b)", "wrapping_int(c, a, b)")
over("bool c, int a, int b")("int64_t((c ? a : std::abs(b)) + 1)")
over("bool c, uint8_t a")("int64_t((c ? a : std::abs(1)) << 2)")
over("bool c, int a")("int64_t((c ? a : [] { return 1; }()) + 1)")

call = over("int64_t a")
for sign, python in (("+", "+"), ("-", "-"), ("*", "*"), ("/", "//"), ("%", "%")):
    call(f"-7 {sign} a", f"-7 {python} a")
call("-a", "-a")
call("tuple_of(bool(a), a)", "(bool(a), int(Int64(int(a))))")
call("std::abs(a)")
call("tuple_of(llvm::isPowerOf2_32(a), llvm::isPowerOf2_64(a), llvm::Log2_32(a), llvm::Log2_64(a))")
call("tuple_of(ShapedType::isDynamic(a), ShapedType::isStatic(a))", "(is_dynamic(a), is_static(a))")
call("assert(a > 0); return a;")
over("bool c")('if (c) llvm_unreachable("no"); return 0;', "unreachable('no') if c else 0")

call = over("bool a, bool b")
call("tuple_of(a && b, a || b, !a, a == b, a != b, !a || b)", "(a & b, a | b, ~a, a == b, a != b, a.implies(b))")
call("tuple_of(success(), failure(), success(a), failure(a), succeeded(success(a)), failed(success(a)))")
call(
    "tuple_of(LogicalResult::success(), LogicalResult::failure(), LogicalResult::success(a), LogicalResult::failure(a))"
)
call("tuple_of(success(a).succeeded(), success(a).failed())")
call('rewriter.notifyMatchFailure(loc, "why")')

call = over("bool c, int64_t a")
OPTIONAL = "std::optional<uint8_t> o = std::nullopt; if (c) o = a;"
call(f"{OPTIONAL} return tuple_of(o, o.has_value(), o.value_or(-1), o == 1, o != std::nullopt);")
call(f"{OPTIONAL} return *o;")
call(f"{OPTIONAL} return o.value();")

# APInt

ONE_WIDTH = "a.getBitWidth() == b.getBitWidth()"
HAS_BITS = f"{ONE_WIDTH} && a.getBitWidth() > 0"

call = over("APInt a")
UNARY = (
    "isZero isMinValue getBoolValue isOne isAllOnes isMaxValue isNegative isSignBitSet isNonNegative isSignBitClear"
    " isStrictlyPositive isNonPositive isSignMask isPowerOf2 logBase2 exactLogBase2 countr_zero countTrailingZeros abs"
    " getLimitedValue getSExtValue getZExtValue ceilLogBase2 countl_zero countLeadingZeros countl_one countLeadingOnes"
    " countr_one countTrailingOnes popcount getActiveBits getNumSignBits getSignificantBits isMask isNegatedPowerOf2"
    " trySExtValue tryZExtValue"
)
for name in UNARY.split():
    call(f"a.{name}()")
call("APInt b = a; a.flipAllBits(); b.negate(); return tuple_of(a, b);")
call("a.getBitWidth()", "a.width")
call("a.popcount()", "a.popcount")
call("a.reverseBits()", "a.reverse_bits()")
call("a.isMinSignedValue()", "a.is_min_signed")
call("a.isMaxSignedValue()", "a.is_max_signed")
call("tuple_of(-a, ~a, !a)", "(-a, ~a, not a)")
call("tuple_of(a == 0, a == 1, a != 1, a == 256, a.isAllOnes())", "(a == 0, a == 1, a != 1, a == 256, a == -1)")
call("tuple_of(a + 1, a - 300, a * 3, a & 6, a | 6, a ^ 6)", "(a + 1, a - 300, a * 3, a & 6, a | 6, a ^ 6)")

call = over("APInt a, APInt b")
for sign in ("&", "|", "^", "==", "!="):
    call(f"a {sign} b", f"a {sign} b")
call("a.concat(b)", "a.concat(b)")
for text in ("a.intersects(b)", "a.isSubsetOf(b)", "APInt::isSameValue(a, b)"):
    call(text)
call("a.eq(b)")
call("a.ne(b)")
for name in ("shl", "lshr", "ashr"):
    call(f"a.{name}(b)", f"a.{name}(b)")
call("a << b")

call = over("APInt a, APInt b", needs=APINT_CPP(ONE_WIDTH))
for sign in "+-*":
    call(f"a {sign} b", f"a {sign} b")
call("tuple_of(a.ult(b), a.slt(b), a.sgt(b))", "(a.ult(b), a.slt(b), a.sgt(b))")
call("tuple_of(a.ule(b), a.ugt(b), a.uge(b), a.sle(b), a.sge(b))")
for name in ("udiv", "urem", "sdiv", "srem"):
    call(f"a.{name}(b)", f"a.{name}(b)", needs=APINT_CPP(f"{ONE_WIDTH} && b != 0"))
for name in ("mulhs", "mulhu"):
    # `extractBits` asserts that it starts below the width.
    call(f"llvm::APIntOps::{name}(a, b)", f"a.{name}(b)", needs=APINT_CPP(HAS_BITS))
for name, condition in {
    "uadd_ov": ONE_WIDTH,
    "usub_ov": ONE_WIDTH,
    "smul_ov": ONE_WIDTH,
    # These three read a sign bit.
    "sadd_ov": HAS_BITS,
    "ssub_ov": HAS_BITS,
    "umul_ov": HAS_BITS,
    "sdiv_ov": f"{ONE_WIDTH} && b != 0",
    "sfloordiv_ov": f"{ONE_WIDTH} && b != 0",
}.items():
    python = None if name in ("usub_ov", "umul_ov") else f"a.{name}(b)"
    call(f"bool o = true; APInt r = a.{name}(b, o); return tuple_of(r, o);", python, needs=APINT_CPP(condition))
over("CmpIPredicate p, APInt a, APInt b")("applyCmpPredicate(p, a, b)", "compare(p, a, b)", needs=APINT_CPP(ONE_WIDTH))

call = over("APInt a, int64_t n")
call("tuple_of(a.ult(n), a.slt(n), a.sgt(n), a == n)", "(a.ult(n), a.slt(n), a.sgt(n), a.equals_unsigned(n))")
call("tuple_of(a.ule(n), a.ugt(n), a.uge(n), a.sle(n), a.sge(n), n != a)")
call("a.getLimitedValue(n)")
call("tuple_of(a + n, a - n, n - a, a * n, a & n, a | n, a ^ n)")

CAN_EXTEND_SIGN = "(a.getBitWidth() > 0 || n <= 64)"

call = over("APInt a, Width n")
for text in ("a.shl(n)", "a.lshr(n)", "a.ashr(n)", "a << n", "a[n]", "a.isIntN(n)", "a.isSignedIntN(n)"):
    call(text)
call(
    "APInt::getSplat(n, a)", "a.splat(n)", needs=APINT_CPP("n >= a.getBitWidth()"), only="a.getBitWidth() > 0 || n == 0"
)
call("a.setBit(n); return a;")
call("a.clearBit(n); return a;")
over("APInt a, Width n, Width at")(
    "a.extractBits(n, at)",
    "a.extract_bits(n, at)",
    needs=APINT_CPP("at < a.getBitWidth() && n + at <= a.getBitWidth()"),
)
over("APInt a, APInt b, Width at")(
    "a.insertBits(b, at); return a;", needs=APINT_CPP("b.getBitWidth() + at <= a.getBitWidth()")
)
call("a.zext(n)", "a.zext(n)", needs=APINT_CPP("n >= a.getBitWidth()"))
call("a.sext(n)", "a.sext(n)", needs=APINT_CPP(f"n >= a.getBitWidth() && {CAN_EXTEND_SIGN}"))
call("a.trunc(n)", "a.trunc(n)", needs=APINT_CPP("n <= a.getBitWidth()"))
call("a.zextOrTrunc(n)", "a.zext_or_trunc(n)")
call("a.sextOrTrunc(n)", "a.sext_or_trunc(n)", needs=APINT_CPP(CAN_EXTEND_SIGN))

over("")("tuple_of(APInt(), APInt::getZeroWidth())")
over("Width w, int64_t n")("APInt(w, n)", "ap_int(w, n)")
over("Width w, int64_t n, bool s")("APInt(w, n, s)", "ap_int(w, n, signed=bool(s))")
over("Width w, bool c")("APInt(w, c)", "ap_int(w, c)")
over("Width w, Width n")("APInt::getOneBitSet(w, n)")
over("Width w, Width n")("APInt::getLowBitsSet(w, n)")
over("Width w, Width n")("APInt::getHighBitsSet(w, n)")
over("Width w, Width low, Width high")("APInt::getBitsSet(w, low, high)")
over("Width w")("APInt::getSignMask(w)")

call = over("Width w")
call("tuple_of(APInt::getZero(w), APInt::getAllOnes(w))")
call("tuple_of(APInt::getMinValue(w), APInt::getMaxValue(w))", "integer_limits(w, signed=False)")
call("tuple_of(APInt::getSignedMinValue(w), APInt::getSignedMaxValue(w))", "integer_limits(w, signed=True)")

# APFloat

call = over("APFloat a")
call(
    "tuple_of(a.isZero(), a.isNegative(), a.isNaN(), a.isInfinity(), -a)",
    "(a.is_zero, a.is_negative, a.is_nan, a.is_infinite, -a)",
)
call("a.isSignaling()", "a.is_signaling")
call("tuple_of(a.isNonZero(), a.isPosZero(), a.isNegZero(), a.isFinite(), a.bitcastToAPInt())")
over("APFloat a, double x")("a.isExactlyValue(x)", "a.is_exactly(x)")
over("APFloat a, Width low, Width high")(
    "a.isFinite() && ilogb(a) >= int(low) && ilogb(a) <= int(high)", "a.has_exponent_in(low, high)"
)
over("double x, double y")("tuple_of(-x, x == y, x < y, x >= y, x != 1, 0 < x)")

ONE_FORMAT = "&a.getSemantics() == &b.getSemantics()"

call = over("APFloat a, APFloat b")
for sign in "+-*/":
    call(f"a {sign} b", f"a {sign} b")
call("a.mod(b); return a;", "a.mod(b)")
call("tuple_of(a == b, a != b)", "(a == b, a != b)")
call("tuple_of(a < b, a <= b, a > b, a >= b)")
call(
    "auto c = a.compare(b); return tuple_of(c == APFloat::cmpLessThan, c == APFloat::cmpEqual,"
    " c == APFloat::cmpGreaterThan, c == APFloat::cmpUnordered, c == b.compare(a), c != b.compare(a));",
    "c = a.compare(b); return c.less, c.equal, c.greater, c.unordered, c == b.compare(a), c != b.compare(a)",
)
for name in ("maximum", "minimum", "maxnum", "minnum"):
    # Of two formats, the model need not find the NaNs and zeros on which the comparison is skipped.
    call(f"llvm::{name}(a, b)", f"a.{name}(b)", only=f"{ONE_FORMAT} || (a.isNormal() && b.isNormal())")

MODES = "rmNearestTiesToEven rmTowardNegative rmTowardPositive rmTowardZero rmNearestTiesToAway"
over("APFloat a, BasicFloat t, RoundingMode m")(
    f"llvm::RoundingMode modes[] = {{{', '.join(f'APFloat::{mode}' for mode in MODES.split())}}}; bool loses;"
    " auto status = a.convert(t.getFloatSemantics(), modes[int(m)], &loses);"
    " return tuple_of(a, loses || status != APFloat::opOK);",
    "a.convert(t, int(m))",
)
over("APInt n, BasicFloat t, bool s")(
    "APFloat a(t.getFloatSemantics()); a.convertFromAPInt(n, s, APFloat::rmNearestTiesToEven); return a;",
    "APFloat.from_integer(n, t, bool(s))",
    needs=APFLOAT_CPP("n.getBitWidth() > 0"),
)
over("APFloat a, Width w, bool s")(
    "APSInt n(w, !s); bool exact; auto status = a.convertToInteger(n, APFloat::rmTowardZero, &exact);"
    " return tuple_of(APInt(n), status == APFloat::opInvalidOp);",
    "a.to_integer(w, bool(s))",
    needs=APFLOAT_CPP("w > 0"),
)

# Lists

call = over("List v")
call("tuple_of(v.size(), v.empty())", "(v.size, v.empty)")
call("v.front()", "v.front()")
call("v.back()", "v.back()")
call("tuple_of(v.size(), !v.empty(), SmallVector<int64_t>(v))", "(len(v), bool(v), [*SmallVector(v)])")
call("tuple_of(llvm::all_equal(v), ArrayRef<int64_t>(v))")
call("llvm::any_of(v, ShapedType::isDynamic)")
call("tuple_of(ShapedType::isDynamicShape(v), ShapedType::isStaticShape(v))")
call("auto w = llvm::to_vector(v); llvm::sort(w); return w;", "v.sorted()")
call("llvm::filter_to_vector(v, [](int64_t x) { return x > 0; })", "v.filter(lambda x: x > 0)")
call("llvm::map_to_vector(v, [](int64_t x) { return x + 1; })", "v.map(lambda x: x + 1)")
for name, python in {"all_of": "v.all", "any_of": "v.any", "none_of": "~v.any", "count_if": "v.count"}.items():
    call(f"llvm::{name}(v, [](int64_t x) {{ return 2 / x > 0; }})", f"{python}(lambda x: 2 // x > 0)")

call = over("List v, Small n")
call("v[n]", "v[n]")
call("tuple_of(v.take_front(n), v.take_back(n))", "(v.take_front(n), v.take_back(n))")
call("v.drop_front(n)", "v.drop_front(n)")
call("llvm::is_contained(v, n)", "v.contains(n)")
call("llvm::is_contained(v, n)", "n in v")
call("llvm::count(v, n)")
call("llvm::find(v, n) - v.begin()", "v.find(n)")
call("auto w = llvm::to_vector(v); w.push_back(n); return w;", "v.push_back(n); return v")
call("auto w = llvm::to_vector(v); w[n] = 7; return w;", "v[n] = 7; return v")
call("auto w = llvm::to_vector(v); w.insert(w.begin(), n); return w;", "[n] + v")

call = over("List v, List w")
call("tuple_of(v == w, v != w)", "(v == w, v != w)")
call("v.equals(w)")
call("auto both = llvm::to_vector(v); llvm::append_range(both, w); return both;", "v + w")
call(
    "llvm::all_of(llvm::zip_equal(v, w), [](auto p) { return std::get<0>(p) <= std::get<1>(p); })",
    "v.all(lambda x, y: x <= y, w)",
)

over("Small n")("llvm::to_vector(llvm::seq(n))", "seq(n)")
over("Axes v")("isPermutationVector(v)", "is_permutation(v)")
over("Axes v")(
    "invertPermutationVector(v)",
    "invert_permutation(v)",
    # It indexes a list of the same size by each item.
    needs=asserted_in("mlir/lib/Dialect/Utils/IndexingUtils.cpp")(
        "llvm::all_of(v, [&](uint64_t n) { return n < v.size(); })"
    ),
)
over("Width w, int64_t n, bool s")("APInt(w, n, s, true)")
over("APInt a, int64_t n")("APInt own{a.getBitWidth(), 0, true}; own = n; return own;")

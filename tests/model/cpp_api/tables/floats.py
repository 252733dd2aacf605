"""`APFloat` and `APSInt` as only C++ uses them, the helpers for machine integers, and more matchers."""

from cpp_api.calls import Table, asserted_in

TABLE = Table("floats", headers=("llvm/ADT/APSInt.h",))
over = TABLE.over

APINT_CPP, APFLOAT_CPP = asserted_in("llvm/lib/Support/APInt.cpp"), asserted_in("llvm/lib/Support/APFloat.cpp")

# Machine integers

for kinds in ("int a, int b", "int a, unsigned b", "unsigned a, int64_t b", "int64_t a, int b"):
    over(kinds)("llvm::divideCeil(a, b)")
for kinds in ("int a, int b", "int64_t a, int b", "int a, int64_t b", "int64_t a, unsigned b", "uint64_t a, int b"):
    over(kinds)("llvm::divideCeilSigned(a, b)")
for kind in ("int8_t", "int64_t"):
    for name in ("Add", "Sub", "Mul"):
        over(f"{kind} a, {kind} b")(f"{kind} r; auto o = llvm::{name}Overflow(a, b, r); return tuple_of(o, r);")

# APInt

call = over("APInt a, APInt b", needs=APINT_CPP("a.getBitWidth() == b.getBitWidth()"))
call(f"tuple_of({', '.join(f'llvm::APIntOps::{name}(a, b)' for name in ('smax', 'smin', 'umax', 'umin'))})")
for parameters in ("APInt a, APInt n", "APInt a, Width n"):
    over(parameters)("APInt b = a; a.ashrInPlace(n); b.lshrInPlace(n); return tuple_of(a, b);")

# APSInt

MADE = "APSInt s(a, u);"

over("Width w, bool u")("APSInt(w, u)")
over("")("APSInt()")
call = over("APInt a, bool u")
call(f"{MADE} return tuple_of(s, s.isSigned(), s.isUnsigned(), s.isZero(), s.getBitWidth(), a == s);")
for name in ("getExtValue", "getSExtValue", "isNegative", "isNonNegative", "isStrictlyPositive", "isNonPositive"):
    call(f"{MADE} return s.{name}();")
call = over("APInt a, bool u, Width n")
CAN_EXTEND = "(u || a.getBitWidth() > 0 || n <= 64)"
call(f"{MADE} return s.trunc(n);", needs=APINT_CPP("n <= a.getBitWidth()"))
call(f"{MADE} return s.extend(n);", needs=APINT_CPP(f"n >= a.getBitWidth() && {CAN_EXTEND}"))
call(f"{MADE} return s.extOrTrunc(n);", needs=APINT_CPP(CAN_EXTEND))
over("Attribute a, bool u")("APSInt s(8, u); matchPattern(a, m_ConstantInt(&s)); return s;")

# APFloat

call = over("APFloat a")
call("tuple_of(a.isPosInfinity(), a.isNegInfinity(), llvm::neg(a), llvm::abs(a), ilogb(a))")
call("a.convertToDouble()")
call("APFloat b = a; a.changeSign(); b.clearSign(); return tuple_of(a, b);")
call("tuple_of(APFloat::getZero(a.getSemantics()), APFloat::IEK_NaN == ilogb(a), APFloat::IEK_Zero == ilogb(a))")

call = over("APFloat a, APFloat b")
call("a.bitwiseIsEqual(b)")
for name in ("add", "subtract", "multiply", "divide"):
    call(f"a.{name}(b, APFloat::rmNearestTiesToEven); return a;")

SPECIAL = ("getZero", "getInf", "getNaN", "getQNaN", "getLargest")
FORMAT = "auto &s = t.getFloatSemantics();"

over("FloatType t")(
    f"{FORMAT} return tuple_of({', '.join(f'APFloat::{name}(s)' for name in (*SPECIAL, 'getOne'))},"
    " APFloat(s), APFloat::semanticsPrecision(s));"
)
over("FloatType t, bool c")(f"{FORMAT} return tuple_of({', '.join(f'APFloat::{name}(s, c)' for name in SPECIAL)});")
over("BasicFloat t, BasicFloat u")("APFloat::isRepresentableBy(t.getFloatSemantics(), u.getFloatSemantics())")
over("BasicFloat t, int64_t n")("APFloat(t.getFloatSemantics(), n)")
over("BasicFloat t, APInt n")("APFloat(t.getFloatSemantics(), n)", needs=APFLOAT_CPP("t.getWidth() == n.getBitWidth()"))

MODES = ("NearestTiesToEven", "TowardNegative", "TowardPositive", "TowardZero", "NearestTiesToAway")
for mode in MODES:
    over("APFloat a, BasicFloat t")(
        f"bool loses; int status = a.convert(t.getFloatSemantics(), APFloat::rm{mode}, &loses);"
        " return tuple_of(a, loses, status);"
    )
for mode in ("NearestTiesToEven", "TowardZero"):
    over("APFloat a, Width w, bool u")(
        f"APSInt n(w, u); bool exact; int status = a.convertToInteger(n, APFloat::rm{mode}, &exact);"
        " return tuple_of(n, exact, status);",
        needs=APFLOAT_CPP("w > 0"),
    )

# Matchers

call = over("Value v")
MATCHERS = ("NonZero", "AnyZeroFloat", "NaNFloat", "OneFloat")
call(f"tuple_of({', '.join(f'matchPattern(v, m_{name}())' for name in MATCHERS)})")

call = over("ArithOp op")
call(
    "Value b; bool found = matchPattern(op, m_Op<arith::MulIOp>(m_Op<arith::AddIOp>(), matchers::m_Any(&b)));"
    " return tuple_of(found, b, matchPattern(op, m_Op<arith::XOrIOp>(matchers::m_Any())));"
)
call("matchPattern(op->getResult(0), m_Op<arith::MulIOp>(m_One(), matchers::m_Any()))")
call("matchPattern(op, m_Op<arith::XOrIOp>(matchers::m_Any(), matchers::m_Val(op->getOperand(0))))")
call("tuple_of(mlir::detail::op_matcher<arith::AddIOp>().match(op), matchPattern(op, m_Constant()))")
call("matchPattern(op->getOperand(0).getDefiningOp(), m_Constant())")

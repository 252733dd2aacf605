"""Attributes, enums, and the matchers and folders of constants."""

from cpp_api.calls import Table, asserted_in
from cpp_api.kinds import ENUMS
from verify.ir.attributes import CONSTANT_CLASSES
from verify.ir.flags import FLAG_CLASSES

TABLE = Table("attributes", headers=("mlir/Dialect/CommonFolders.h",))
over = TABLE.over

ATTRIBUTES_CPP = asserted_in("mlir/lib/IR/BuiltinAttributes.cpp")
BUILDERS_CPP = asserted_in("mlir/lib/IR/Builders.cpp")

# Classes

CLASSES = ["Attribute", "UnitAttr", *CONSTANT_CLASSES, *(f"{name}Attr" for name in ENUMS)]
ANY_CLASS = f"tuple_of({', '.join(f'isa<{name}>(a)' for name in sorted(CLASSES))})"

call = over("Attribute a")
call(ANY_CLASS)
call(
    "tuple_of(isa<ub::PoisonAttr>(a), isa<SplatElementsAttr>(a), isa<DenseElementsAttr>(a),"
    " isa<DenseResourceElementsAttr>(a), isa<IntegerAttr, FloatAttr>(a), isa<IntegerAttr>(a))",
    "(a.is_poison, a.is_splat, a.is_dense, a.is_resource, a.is_number, a.is_integer)",
)
call(
    "tuple_of(isa<SparseElementsAttr>(a), isa<ElementsAttr>(a), isa<DenseStringElementsAttr>(a), isa<TypedAttr>(a))",
    "(a.is_sparse, a.has_elements, a.holds_strings, a.is_typed)",
)
call("cast<TypedAttr>(a).getType()", "a.typed.type")
call("getElementTypeOrSelf(a)")
call("dyn_cast<CmpIPredicateAttr>(a)")
call("cast<FloatAttr>(a)")
call("tuple_of(a == rewriter.getUnitAttr(), a == CmpIPredicateAttr::get(context, CmpIPredicate::ne))")
over("Attribute? a")("tuple_of(dyn_cast_if_present<IntegerAttr>(a), !a)")
over("Attribute a, Attribute b")("tuple_of(a == b, a != b)", "(a == b, a != b)")
over("")(f"Attribute a = UnitAttr::get(context); return tuple_of(a, {ANY_CLASS});")
over("")("ub::PoisonAttr::get(context)", "poison_attr(I1)")

# Reading numbers

over("BoolAttr a")("a.getValue()")
over("FloatAttr a")("tuple_of(a.getValue(), a.getValueAsDouble(), a.getValueAsDouble() > 0)")

call = over("IntegerAttr a")
call("a.getValue()")
FITS_SIGNED = "(a.getValue().isZero() || a.getValue().isSignedIntN(64))"
call("a.getInt()", needs=ATTRIBUTES_CPP(f"a.getType().isSignlessIntOrIndex() && {FITS_SIGNED}"))
call("a.getSInt()", needs=ATTRIBUTES_CPP(f"a.getType().isSignedInteger() && {FITS_SIGNED}"))
call("a.getUInt()", needs=ATTRIBUTES_CPP("a.getType().isUnsignedInteger() && a.getValue().getActiveBits() <= 64"))

over("Attribute a")(
    "isa<FloatAttr>(a) ? cast<FloatAttr>(a).getValue().bitcastToAPInt() : cast<IntegerAttr>(a).getValue()",
    "scalar_bits(a)",
)

# Making numbers

IS_INTEGER = ATTRIBUTES_CPP("t.isIntOrIndex()")
HAS_THE_WIDTH = ATTRIBUTES_CPP("t.isSignlessInteger(1) || verifies<IntegerAttr>(t, n)")

for name in ("rewriter.getIntegerAttr", "IntegerAttr::get"):
    over("Scalar t, int64_t n")(f"{name}(t, n)", "integer_attr(t, n)", needs=IS_INTEGER)
    over("Type t")(f"{name}(t, -1)", "integer_attr(t, -1)", needs=IS_INTEGER)
    over("Scalar t, APInt n")(f"{name}(t, n)", "integer_attr(t, n)", needs=HAS_THE_WIDTH)
for name in ("rewriter.getFloatAttr", "FloatAttr::get"):
    over("Scalar t, double x")(f"{name}(t, x)", "float_attr(t, x)", needs=ATTRIBUTES_CPP("isa<FloatType>(t)"))
    over("Scalar t, APFloat x")(f"{name}(t, x)", needs=ATTRIBUTES_CPP("verifies<FloatAttr>(t, x)"))
over("Scalar t, APInt n")(
    "if (auto f = dyn_cast<FloatType>(t)) return Attribute(FloatAttr::get(f, APFloat(f.getFloatSemantics(), n)));"
    " return Attribute(IntegerAttr::get(t, n));",
    "scalar_attr(t, n)",
    needs=ATTRIBUTES_CPP(
        "isa<FloatType>(t) ? t.getIntOrFloatBitWidth() == n.getBitWidth() : " + HAS_THE_WIDTH.condition
    ),
)

call = over("int64_t n")
for name in ("Index", "I8Integer", "I32Integer", "I64Integer"):
    call(f"rewriter.get{name}Attr(n)")
# It alone makes an unsigned `APInt`.
call("rewriter.getI16IntegerAttr(n)", needs=BUILDERS_CPP("int16_t(n) >= 0"))
over("double x")("tuple_of(rewriter.getF32FloatAttr(x), rewriter.getF64FloatAttr(x), rewriter.getF64FloatAttr(3))")
over("bool c")("tuple_of(rewriter.getBoolAttr(c), BoolAttr::get(context, c))")

IS_STATIC = "cast<ShapedType>(t).hasStaticShape()"
CAN_BE_FILLED = f"(!isa<RankedTensorType>(t) || !getElementTypeOrSelf(t).isIntOrIndexOrFloat() || {IS_STATIC})"

# Where the sizes of a constant multiply past 2^63, the model does not follow the library. See trust.md.
COUNTABLE = "countsWithoutOverflow(dyn_cast<ShapedType>(t))"

call = over("Type t", only=COUNTABLE)
call("rewriter.getZeroAttr(t)", "zero_attr(t)", needs=ATTRIBUTES_CPP(CAN_BE_FILLED))
call(
    "rewriter.getOneAttr(t)",
    "one_attr(t)",
    needs=BUILDERS_CPP(
        f"{CAN_BE_FILLED} && !(getElementTypeOrSelf(t).isInteger(0) && !isa<UnrankedTensorType, BaseMemRefType>(t))"
    ),
)

# `getBoolAttribute` is private to ArithOps.cpp, so this spells it out.
over("Type t, bool c", only=COUNTABLE)(
    "auto s = dyn_cast<ShapedType>(t); Attribute a = BoolAttr::get(context, c);"
    " return s ? Attribute(DenseElementsAttr::get(s, a)) : a;",
    "bool_attr(t, c)",
    native="getBoolAttribute(t, c)",
    needs=ATTRIBUTES_CPP(f"!isa<ShapedType>(t) || ({IS_STATIC} && getElementTypeOrSelf(t).isSignlessInteger(1))"),
)

# Dense elements

over("ElementsAttr a")("tuple_of(a.getShapedType(), a.getElementType(), a.getNumElements(), a.size(), a.isSplat())")
over("DenseElementsAttr a")("a.getSplatValue<Attribute>()", "splat_value(a)")
over("DenseElementsAttr a")("a.getSplatValue<IntegerAttr>()")
over("DenseElementsAttr a")("a.getSplatValue<APInt>()")
over("DenseElementsAttr a")("a.getSplatValue<APFloat>()")

over("ElementsAttr a, Indices at")("ElementsAttr::isValidIndex(a, at)", "is_valid_index(a, at)")
over("ElementsAttr a, Indices at")(
    "a.getValues<Attribute>()[at]",
    "element_at(a, at)",
    needs=asserted_in("mlir/lib/IR/BuiltinAttributeInterfaces.cpp")("ElementsAttr::isValidIndex(a, at)"),
)
over("Type t, Type u")(
    "auto a = dyn_cast<ShapedType>(t), b = dyn_cast<ShapedType>(u);"
    " return !a || !b || !a.hasStaticShape() || !b.hasStaticShape() || a.getNumElements() == b.getNumElements();",
    "has_as_many_elements(t, u)",
    only="countsWithoutOverflow(dyn_cast<ShapedType>(t)) && countsWithoutOverflow(dyn_cast<ShapedType>(u))",
)

TAKES_ITS_ELEMENTS = "t.hasStaticShape() && t.getElementType() == a.getElementType()"

call = over("DenseElementsAttr a, ShapedType t", only=COUNTABLE)
call("a.resizeSplat(t)", "resize_splat(a, t)", needs=ATTRIBUTES_CPP(f"a.isSplat() && {TAKES_ITS_ELEMENTS}"))
call(
    "a.reshape(t)",
    "reshape_attr(a, t)",
    needs=ATTRIBUTES_CPP(f"{TAKES_ITS_ELEMENTS} && t.getNumElements() == a.getNumElements()"),
)
for name in ("DenseElementsAttr", "SplatElementsAttr"):
    over("Attribute a, ShapedType t", only=COUNTABLE)(
        f"{name}::get(t, a)", "splat_attr(t, a)", needs=ATTRIBUTES_CPP("t.hasStaticShape() && isElementOf(a, t)")
    )
    over("ShapedType t, APInt n", only=COUNTABLE)(
        f"{name}::get(t, n)",
        needs=ATTRIBUTES_CPP(
            "t.hasStaticShape() && t.getElementType().isIntOrIndex() && n.getBitWidth() <="
            " (t.getElementType().isIndex() ? 64 : t.getElementType().isInteger(1) ? 1"
            " : llvm::alignTo<8>(t.getElementTypeBitWidth()))"
        ),
    )

# Arrays

call = over("Attribute a")
call("tuple_of(isa<ArrayAttr>(a), isa<StringAttr>(a), isa<DenseI64ArrayAttr>(a))")
call("cast<ArrayAttr>(a).getValue()")
call("Attribute b = rewriter.getArrayAttr({rewriter.getF32FloatAttr(1), rewriter.getF32FloatAttr(0)}); return a == b;")
over("DenseElementsAttr a")("cast<ArrayAttr>(a.getSplatValue<Attribute>()).getValue()")

call = over("Few v")
for bits in (8, 16):
    call(
        f"auto a = rewriter.getDenseI{bits}ArrayAttr(llvm::to_vector_of<int{bits}_t>(v));"
        f" return tuple_of(a.asArrayRef(), a == DenseI{bits}ArrayAttr::get(context, {{1}}));"
    )
call("tuple_of(rewriter.getIndexArrayAttr(v).getValue(), rewriter.getIndexArrayAttr(v) == rewriter.getI64ArrayAttr(v))")
call("rewriter.getI32ArrayAttr(llvm::to_vector_of<int32_t>(v)).getValue()")
call("llvm::to_vector(rewriter.getI64ArrayAttr(v).getAsValueRange<IntegerAttr>())")

call = over("bool a, bool b")
call("rewriter.getBoolArrayAttr({a, b}).getValue()")
call("llvm::to_vector(rewriter.getBoolArrayAttr(SmallVector<bool>(2, a)).getAsValueRange<BoolAttr>())")
call(
    "auto flags = rewriter.getDenseBoolArrayAttr({a, b});"
    " return tuple_of(flags.asArrayRef(), flags == DenseBoolArrayAttr::get(context, {b, a}));"
)
over("")('rewriter.getStrArrayAttr({"a", "b"})[1] == rewriter.getStringAttr("b")')

# Enums

_IN_A_RULE = {"CmpIPredicate": "Predicate", "IndexCmpPredicate": "Predicate", "RoundingMode": "Rounding"}

for name, enum in ENUMS.items():
    call = over(f"{name} e")
    call(f"auto a = {name}Attr::get(context, e); return tuple_of(a.getValue(), a == rewriter.getAttr<{name}Attr>(e));")
    call(f"Attribute a = {name}Attr::get(context, e); return {ANY_CLASS};")
    call("static_cast<unsigned>(e)")
    if enum.has_flags:
        for flag in FLAG_CLASSES[name].__attrs_attrs__:
            over("")(f"{name}::{flag.name}", f"{FLAG_CLASSES[name].__name__}({flag.name}=True)")
        call(f"tuple_of(~e, e != {name}::none)")
        call(f"e != {name}::none", "bool(e)")
        call = over(f"{name} a, {name} b")
        call("tuple_of(a & b, a | b, a == b, a != b)", "(a & b, a | b, a == b, a != b)")
        call(
            "tuple_of(a ^ b, bitEnumContainsAll(a, b), bitEnumContainsAny(a, b), bitEnumSet(a, b), bitEnumClear(a, b))"
        )
    else:
        spell = str.lower if name.endswith(("IPredicate", "CmpPredicate")) else str.upper
        for symbol, keyword, _ in enum.cases:
            over("")(f"{name}::{symbol}", f"{_IN_A_RULE.get(name, name)}.{spell(keyword)}")
over("")("FastMathFlags::fast")

call = over("CmpIPredicate p")
call("static_cast<int64_t>(invertPredicate(p))", "Predicate.inverse(p)")
# `applyCmpPredicateToEqualOperands` is private to ArithOps.cpp.
call("applyCmpPredicate(p, APInt(8, 3), APInt(8, 3))", "Predicate.is_reflexive(p)")
over("CmpIPredicate p, APInt a, APInt b")(
    "applyCmpPredicate(p, b, a)", "compare(Predicate.swapped(p), a, b)", only="a.getBitWidth() == b.getBitWidth()"
)

# Matchers

FLOAT_MATCHERS = ("AnyZero", "NaN", "PosZero", "NegZero", "One", "PosInf", "NegInf")

for parameter in ("Attribute x", "Value x"):
    call = over(parameter)
    call("tuple_of(matchPattern(x, m_Zero()), matchPattern(x, m_One()))", "(is_zero(x), is_one(x))")
    call("APInt n; return matchPattern(x, m_ConstantInt(&n)) && n.isAllOnes();", "is_all_ones(x)")

call = over("Attribute a")
call(f"tuple_of({', '.join(f'matchPattern(a, m_{name}Float())' for name in FLOAT_MATCHERS)}, m_NonZero().match(a))")
# `getIntOrSplatIntValue` is private to ArithOps.cpp, so this spells it out.
over("Attribute? a")(
    "APInt n; return matchPattern(a, m_ConstantInt(&n)) ? FailureOr<APInt>(n) : FailureOr<APInt>();",
    native="getIntOrSplatIntValue(a)",
)

call = over("Value v")
call(
    "Attribute a; matchPattern(v, m_Constant(&a)); return tuple_of(a, matchPattern(v, m_Constant()));",
    "(v.constant, v.is_constant)",
)
call("IntegerAttr a; return tuple_of(matchPattern(v, m_Constant(&a)) ? a : a);")
call(
    "APInt n; if (!matchPattern(v, m_ConstantInt(&n))) return std::optional<APInt>(); return std::optional(n);",
    "constant_int(v)",
)
call("APInt n; bool found = matchPattern(v, m_ConstantInt(&n)); return tuple_of(found, n);")
call(
    "IntegerAttr a; return matchPattern(v, m_Constant(&a)) ? std::optional(a.getValue()) : std::nullopt;",
    "scalar_int(v)",
)
call(
    "APFloat x(0.0); return matchPattern(v, m_ConstantFloat(&x)) ? std::optional(x) : std::nullopt;",
    "float_constant(v)",
)
over("Value v, APFloat x")(
    "APFloat y = x; bool found = matchPattern(v, m_ConstantFloat(&y)); return tuple_of(found, y);"
)

# Folders

BOTH = "Attribute both[2]; matchPattern(x, m_Constant(&both[0])); matchPattern(y, m_Constant(&both[1]));"
OF_INTEGERS = "getElementTypeOrSelf(x).isIntOrIndex() && getElementTypeOrSelf(x) == getElementTypeOrSelf(y)"

# `getZeroAPInt` asks an index for its width.
SPARSE_INDEX = (
    "[](Value v) { SparseElementsAttr a; return matchPattern(v, m_Constant(&a)) && a.getElementType().isIndex(); }"
)

call = over("Value x, Value y", only=f"{OF_INTEGERS} && !{SPARSE_INDEX}(x) && !{SPARSE_INDEX}(y)")
call(
    f"{BOTH} return constFoldBinaryOp<IntegerAttr>(both, [](APInt a, APInt b) {{ return a - b; }});",
    "fold_constants((x, y), lambda a, b: a - b)",
)
call(
    f"{BOTH} return constFoldBinaryOpConditional<IntegerAttr>(both,"
    " [](APInt a, APInt b) { return b == 0 ? std::nullopt : std::optional(a.udiv(b)); });",
    "fold_constants((x, y), APInt.udiv, give_up=lambda a, b: b == 0)",
)
call(
    f"{BOTH} bool any = false, last = false; auto folded = constFoldBinaryOp<IntegerAttr, APInt, void>(both,"
    " [&](APInt a, APInt b) { any |= last = a == b; return a ^ b; }); return tuple_of(folded, any, last);",
    "e = elements(x, y, sparse=True);"
    " return (e.map(APInt.__xor__, x.type), e.any(APInt.__eq__), e.last(APInt.__eq__)) if e else (None, False, False)",
)
call(
    f"{BOTH} return isa_and_nonnull<ub::PoisonAttr>(both[0]) || isa_and_nonnull<ub::PoisonAttr>(both[1]);",
    "first_poison(x, y) is not None",
)

call = over("Value x")
call(
    "Attribute a; matchPattern(x, m_Constant(&a));"
    " return constFoldUnaryOp<FloatAttr>(a, [](APFloat a) { return -a; });",
    "fold_constants((x,), APFloat.__neg__, kind=APFloat)",
    only="isa<FloatType>(getElementTypeOrSelf(x))",
)
call(
    "Attribute a; matchPattern(x, m_Constant(&a)); auto s = dyn_cast<ShapedType>(x.getType());"
    " Type t = s ? Type(s.clone(rewriter.getI8Type())) : Type(rewriter.getI8Type());"
    " return constFoldCastOp<IntegerAttr, IntegerAttr>(a, t, [](APInt a, bool &) { return a.zextOrTrunc(8); });",
    "fold_constants((x,), lambda a: a.zext_or_trunc(8), x.type.with_element_type(integer_type(8)))",
    only="getElementTypeOrSelf(x).isIntOrIndex()",
    needs=ATTRIBUTES_CPP(f"!{SPARSE_INDEX}(x)"),
)

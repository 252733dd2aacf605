"""Reading the elements of a constant and making one, and the attributes that hold arrays or text."""

from cpp_api.calls import Table, asserted_in
from cpp_api.tables.attributes import ANY_CLASS, ATTRIBUTES_CPP, COUNTABLE

TABLE = Table("dense")
over = TABLE.over

INTERFACES_CPP = asserted_in("mlir/lib/IR/BuiltinAttributeInterfaces.cpp")

# Reading elements

HAS_ITS_ZERO = {
    item: ATTRIBUTES_CPP(f"!isa<SparseElementsAttr>(a) || isa<{name}>(a.getElementType())")
    for item, name in (("APInt", "IntegerType"), ("APFloat", "FloatType"))
}

for name, needs in (("ElementsAttr", HAS_ITS_ZERO), ("DenseElementsAttr", {})):
    call = over(f"{name} a")
    call("tuple_of(a.empty(), a.size(), a.isSplat())")
    for item in ("APInt", "APFloat", "Attribute", "bool", "uint8_t", "int64_t"):
        call(f"llvm::to_vector(a.getValues<{item}>())", needs=needs.get(item))
        call(f"a.getSplatValue<{item}>()", needs=needs.get(item))
    for item in ("APInt", "APFloat", "int8_t"):
        call(f"a.tryGetValues<{item}>() == std::nullopt", needs=needs.get(item))
    call = over(f"{name} a", needs=needs.get("APInt"))
    call("llvm::to_vector(llvm::make_range(a.value_begin<APInt>(), a.value_end<APInt>()))")
    call("auto at = a.try_value_begin<APInt>(); return a.empty() || at == std::nullopt ? APInt() : **at;")

call = over("DenseElementsAttr a")
for item in ("IntegerAttr", "FloatAttr", "BoolAttr"):
    call(f"llvm::to_vector(a.getValues<{item}>())")
for name in ("DenseIntElementsAttr", "DenseFPElementsAttr"):
    over(f"{name} a")("tuple_of(llvm::to_vector(a), llvm::to_vector(llvm::make_range(a.begin(), a.end())))")
over("SplatElementsAttr a")("a.getSplatValue<APInt>()")
over("DenseIntElementsAttr a, Small n")(
    "a.getValues<APInt>()[n]",
    needs=asserted_in("no file: an iterator that leaves its range is undefined")("n >= 0 && n < a.size()"),
)
over("DenseIntElementsAttr a, Indices at")(
    "a.getValues<APInt>()[at]", needs=INTERFACES_CPP("ElementsAttr::isValidIndex(a, at)")
)
over("DenseElementsAttr a, Indices at")("ElementsAttr(a).isValidIndex(at)")

# Making a constant

WIDTH = "[](Type t) { return t.isIndex() ? 64 : t.getIntOrFloatBitWidth(); }"

over("DenseElementsAttr a, Scalar t")(
    "a.bitcast(t)",
    only="a.getElementType() == t || (a.getElementType().isIntOrIndexOrFloat() && t.isIntOrIndexOrFloat())",
    needs=ATTRIBUTES_CPP(f"a.getElementType() == t || {WIDTH}(a.getElementType()) == {WIDTH}(t)"),
)
over("DenseIntOrFPElementsAttr a, ShapedType t")(
    "DenseElementsAttr::getFromRawBuffer(t, a.getRawData())",
    # The model wants as many booleans, and the library only as many bytes of them.
    only=f"{COUNTABLE} && (a.isSplat() || !t.getElementType().isInteger(1) || t.getShape() == a.getType().getShape())",
    needs=ATTRIBUTES_CPP(
        "t.hasStaticShape() && [&] { bool isSplat;"
        " return DenseElementsAttr::isValidRawBuffer(t, a.getRawData(), isSplat); }()"
    ),
)

ELEMENT = "t.getElementType()"
for kind in ("int8_t", "uint8_t", "int", "int64_t"):
    over(f"ShapedType t, {kind} n", only=COUNTABLE)(
        "DenseElementsAttr::get(t, n)",
        needs=ATTRIBUTES_CPP(
            f"t.hasStaticShape() && {ELEMENT}.isIntOrIndex() && {WIDTH}({ELEMENT}) == 8 * sizeof(n)"
            f" && !{ELEMENT}.is{'Signed' if kind[0] == 'u' else 'Unsigned'}Integer()"
        ),
    )
over("ShapedType t, bool c", only=COUNTABLE)(
    "DenseElementsAttr::get(t, c)", needs=ATTRIBUTES_CPP(f"t.hasStaticShape() && {ELEMENT}.isInteger(1)")
)
over(
    "ShapedType t, APFloat x", only=f"{COUNTABLE} && (!isa<FloatType>({ELEMENT}) || verifies<FloatAttr>({ELEMENT}, x))"
)("DenseElementsAttr::get(t, x)", needs=ATTRIBUTES_CPP(f"t.hasStaticShape() && isa<FloatType>({ELEMENT})"))

FILLS = "t.hasStaticShape() && (a.size() == 1 || a.size() == t.getNumElements())"
for name, item in (
    ("DenseIntElementsAttr", "APInt"),
    ("DenseFPElementsAttr", "APFloat"),
    ("DenseIntElementsAttr", "Attribute"),
):
    over(f"{name} a, ShapedType t", only=f"{COUNTABLE} && {ELEMENT} == a.getElementType()")(
        f"DenseElementsAttr::get(t, llvm::to_vector(a.getValues<{item}>()))", needs=ATTRIBUTES_CPP(FILLS)
    )
over("List v")("DenseIntElementsAttr::get(RankedTensorType::get({int64_t(v.size())}, rewriter.getI64Type()), v)")
over("bool a, bool b")("DenseElementsAttr::get(RankedTensorType::get({2}, rewriter.getI1Type()), ArrayRef<bool>{a, b})")

# Arrays and text

STORED = (
    "rewriter.getArrayAttr({})",
    "rewriter.getDenseI32ArrayAttr({1})",
    "rewriter.getDenseI64ArrayAttr({1})",
    'rewriter.getStringAttr("a")',
    "AffineMapAttr::get(rewriter.getMultiDimIdentityMap(1))",
)
CLASSES = ("Array", "DenseArray", "DenseI32Array", "DenseI64Array", "DenseBoolArray", "String", "AffineMap")
for made in STORED:
    over("")(f"Attribute a = {made}; return tuple_of({', '.join(f'isa<{name}Attr>(a)' for name in CLASSES)});")
    over("")(f"Attribute a = {made}; return {ANY_CLASS};")

call = over("Few v")
call(
    "auto a = rewriter.getDenseI32ArrayAttr(llvm::to_vector_of<int32_t>(v));"
    " return tuple_of(a.asArrayRef(), a.size(), a == DenseI32ArrayAttr::get(context, {1}));"
)
call("auto a = rewriter.getI64ArrayAttr(v); return tuple_of(a.getValue(), a.size(), a.empty(), a.end() - a.begin());")
call("rewriter.getI64ArrayAttr(v)[1]")
call("llvm::map_to_vector(rewriter.getI64ArrayAttr(v).getAsRange<IntegerAttr>(), [](auto a) { return a.getInt(); })")
call("llvm::to_vector(rewriter.getI64ArrayAttr(v).getAsRange<FloatAttr>())")
over("IntegerAttr a, IntegerAttr b")("rewriter.getArrayAttr({a, b}) == ArrayAttr::get(context, {b, a})")
over("AffineMap m, AffineMap n")(
    "auto a = rewriter.getAffineMapArrayAttr({m, n});"
    " return tuple_of(cast<AffineMapAttr>(a[1]).getValue(), a[0] == a[1]);"
)
over("")(
    'auto a = rewriter.getStringAttr("a");'
    ' return tuple_of(a == StringAttr::get(context, "a"), a == rewriter.getStringAttr("b"), a.getValue() == "a");'
)
over("List l")("rewriter.getIndexTensorAttr(l)")

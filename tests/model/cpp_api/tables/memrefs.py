"""`MemRefType`, its builder, and layouts."""

from cpp_api.calls import Table, asserted_in

TABLE = Table("memrefs")
over = TABLE.over

BUILTIN_TYPES_CPP = asserted_in("mlir/lib/IR/BuiltinTypes.cpp")
HAS_STRIDES = BUILTIN_TYPES_CPP(
    "[&] { uint64_t total = 1; for (int64_t size : t.getShape()) total *= std::max<int64_t>(size, 1);"
    " return int64_t(total) > 0; }()"
)


def _is_valid(shape="t.getShape()", element="t.getElementType()", layout="t.getLayout()"):
    """What `MemRefType::verify` asks."""
    return BUILTIN_TYPES_CPP(
        f"BaseMemRefType::isValidElementType({element})"
        f" && llvm::all_of({shape}, [](int64_t n) {{ return n >= 0 || ShapedType::isDynamic(n); }})"
        + f" && {layout}.getAffineMap().getNumDims() == {shape}.size()"
        * bool(layout)
    )


call = over("MemRef t")
call("tuple_of(t.getLayout().isIdentity(), bool(t.getMemorySpace()))")
call("auto layout = t.getLayout(); return tuple_of(isa<StridedLayoutAttr>(layout), isa<AffineMapAttr>(layout));")
call("Attribute layout = t.getLayout(); return isa<MemRefLayoutAttrInterface>(layout);")
call(
    "auto layout = cast<StridedLayoutAttr>(t.getLayout());"
    " return tuple_of(layout.getOffset(), layout.getStrides(), layout.hasStaticLayout());"
)
call("auto [strides, offset] = t.getStridesAndOffset(); return tuple_of(strides, offset);", needs=HAS_STRIDES)
call("tuple_of(t.isStrided(), t.isLastDimUnitStride())", needs=HAS_STRIDES)
call(
    "SmallVector<int64_t> strides = {7}; int64_t offset;"
    " bool has = succeeded(t.getStridesAndOffset(strides, offset)); return tuple_of(has, strides, offset);",
    needs=HAS_STRIDES,
)
call("t.getNumContiguousTrailingDims()")
call("MemRefType::get(t.getShape(), t.getElementType(), t.getLayout(), t.getMemorySpace())")
call("MemRefType::get(t.getShape(), t.getElementType(), MemRefLayoutAttrInterface{}, t.getMemorySpace())")
call("MemRefType::get(t.getShape(), t.getElementType(), AffineMap())")
call("UnrankedMemRefType::get(t.getElementType(), t.getMemorySpace())")
call("MemRefType made = MemRefType::Builder(t).setLayout({}).setMemorySpace({}); return made;")
call("MemRefType made = MemRefType::Builder(t.getShape(), t.getElementType()); return made;")

over("MemRef t, Small n")("t.areTrailingDimsContiguous(n)", needs=BUILTIN_TYPES_CPP("n <= t.getRank()"))
over("MemRef t, MemRef u")("tuple_of(t.getLayout() == u.getLayout(), t.getMemorySpace() == u.getMemorySpace())")
over("List shape, Type e")("MemRefType::get(shape, e)", needs=_is_valid("shape", "e", layout=""))
over("MemRef t, Scalar e")(
    "MemRefType::Builder builder(t); builder.setElementType(e); return MemRefType(builder);",
    needs=_is_valid(element="e"),
)

call = over("MemRef t, List shape", needs=_is_valid("shape"))
call("MemRefType made = MemRefType::Builder(t).setShape(shape); return made;")
call("t.clone(shape)")

_NEW_LAYOUT = "StridedLayoutAttr::get(t.getContext(), offset, strides)"
over("MemRef t, Size offset, List strides")(
    f"MemRefType::get(t.getShape(), t.getElementType(), {_NEW_LAYOUT})", needs=_is_valid(layout=_NEW_LAYOUT)
)

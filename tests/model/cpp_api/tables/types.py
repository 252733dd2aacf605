"""`Type` and its subclasses, and affine maps."""

from cpp_api.calls import Table, asserted_in
from verify.cpp.api.classes import TYPE_CLASSES

TABLE = Table("types", headers=("mlir/Dialect/Traits.h",))
over = TABLE.over

TYPES_CPP, BUILTIN_TYPES_CPP = asserted_in("mlir/lib/IR/Types.cpp"), asserted_in("mlir/lib/IR/BuiltinTypes.cpp")
INTERFACES_CPP = asserted_in("mlir/lib/IR/BuiltinTypeInterfaces.cpp, or undefined there")

# Classes

AFTER_22 = ("Float8E5M3FNUType",)

call = over("Type t")
call(f"tuple_of({', '.join(f'isa<{name}>(t)' for name in TYPE_CLASSES if name not in AFTER_22)})")
for name in (
    "ShapedType",
    "TensorType",
    "RankedTensorType",
    "VectorType",
    "IntegerType",
    "FloatType",
    "BaseMemRefType",
    "MemRefType",
    "ComplexType",
):
    call(f"tuple_of(isa<{name}>(t), dyn_cast<{name}>(t))", f"(isa({name}, t), dyn_cast({name}, t))")
    call(f"cast<{name}>(t)", f"cast({name}, t)")
call("t.hasTrait<ValueSemantics>()")

call = over("Type? t")
for name in ("isa", "cast", "dyn_cast"):
    call(f"llvm::{name}<VectorType>(t)")
call("tuple_of(isa_and_nonnull<IndexType, VectorType>(t), llvm::isa_and_present<ShapedType>(t))")
call("tuple_of(dyn_cast_or_null<ShapedType>(t), dyn_cast_if_present<ShapedType>(t))")
call("tuple_of(cast_or_null<ShapedType>(t), cast_if_present<ShapedType>(t))")
call("tuple_of(bool(t), !t, t == nullptr, Type(t), ShapedType())")
call("t.isIndex()", "t.is_index")
over("")("Type t; return dyn_cast_if_present<ShapedType>(t);")

# Release 21 removed these members.
call("llvm::isa<VectorType>(t)", native="t.isa<VectorType>()")
call("llvm::cast<VectorType>(t)", native="t.cast<VectorType>()")
call("llvm::dyn_cast<VectorType>(t)", native="t.dyn_cast<VectorType>()")
call("llvm::dyn_cast_or_null<VectorType>(t)", native="t.dyn_cast_or_null<VectorType>()")

# Any type

call = over("Type t")
call(
    "tuple_of(t.isInteger(), t.isSignlessInteger(), t.isUnsignedInteger(), t.isFloat(), getElementTypeOrSelf(t))",
    "(t.is_integer, t.is_signless_integer, t.is_unsigned_integer, t.is_float, t.element_type)",
)
call("tuple_of(t.isSignedInteger(), t.isIntOrIndex(), t.isIntOrFloat(), t.isIntOrIndexOrFloat())")
call("tuple_of(t.isSignlessIntOrIndex(), t.isSignlessIntOrFloat(), t.isSignlessIntOrIndexOrFloat())")
call("tuple_of(t.isF16(), t.isBF16(), t.isF32(), t.isF64(), t.isTF32(), t.isF80(), t.isF128())")
call("t.getIntOrFloatBitWidth()", "t.width", needs=TYPES_CPP("t.isIntOrFloat()"))
call(
    "tuple_of(!isa<ShapedType>(t), isa<ShapedType>(t), isa<VectorType>(t), isa<TensorType>(t))",
    "(t.is_scalar, t.is_shaped, t.is_vector, t.is_tensor)",
)
call(
    "tuple_of(isa<BaseMemRefType>(t), isa<MemRefType>(t), isa<UnrankedTensorType, UnrankedMemRefType>(t))",
    "(t.is_memref, t.is_ranked_memref, t.is_unranked)",
)
call("tuple_of(t.isIntOrIndexOrFloat(), isa<ComplexType>(t))", "(t.is_number, t.is_complex)")
call("tuple_of(isa<RankedTensorType>(t), isa<UnrankedTensorType>(t))", "(t.is_ranked_tensor, t.is_unranked_tensor)")
call(
    "auto s = dyn_cast<ShapedType>(t); return tuple_of(s && s.hasRank(), s && s.hasStaticShape());",
    "(t.has_rank, t.has_static_shape)",
)
call("auto v = dyn_cast<VectorType>(t); return v && v.isScalable();", "t.is_scalable")
call("auto r = dyn_cast<RankedTensorType>(t); return r && r.getEncoding();", "t.has_encoding")
call("cast<ShapedType>(t).getRank()", "t.rank")
call("cast<ShapedType>(t).getShape().take_front(cast<ShapedType>(t).getRank())", "t.shape")
call(
    "cast<ShapedType>(t).getNumElements()",
    "t.num_elements",
    needs=INTERFACES_CPP("countsWithoutOverflow(cast<ShapedType>(t))"),
)
over("Type t, Width w")(
    "tuple_of(t.isInteger(w), t.isSignlessInteger(w), t.isSignedInteger(w), t.isUnsignedInteger(w))"
)

over("Type t")("isa<ComplexType>(t) ? cast<ComplexType>(t).getElementType() : t")

call = over("Type t, Type u")
call("tuple_of(t == u, t != u)", "(t == u, t != u)")
call("std::equal_to<>()(t, u)")
call("verifyCompatibleShape(t, u)", "t.has_compatible_shape(u)")
call(
    "auto a = dyn_cast<ShapedType>(t), b = dyn_cast<ShapedType>(u);"
    " auto v = dyn_cast<VectorType>(t), w = dyn_cast<VectorType>(u);"
    " if (!a || !b) return !a && !b;"
    " return a.getTypeID() == b.getTypeID() && (!a.hasRank() || a.getShape() == b.getShape())"
    " && (!v || v.getScalableDims() == w.getScalableDims());",
    "t.has_same_shape(u)",
)
call(
    "auto s = dyn_cast<ShapedType>(t); return s ? Type(s.clone(u)) : u;",
    "t.with_element_type(u)",
    needs=BUILTIN_TYPES_CPP("!isa<ShapedType>(t) || holds(cast<ShapedType>(t), u)"),
)

# Subclasses

over("IntegerType t")("tuple_of(t.getWidth(), t.isSignless(), t.isSigned(), t.isUnsigned())")
over("VectorType t")("t.isScalable()")
over("FloatType t")("t.getWidth()")
over("FloatType t")(
    "tuple_of(t.getFPMantissaWidth(), APFloat::semanticsMaxExponent(t.getFloatSemantics()))",
    "(precision(t), max_exponent(t))",
)
over("FloatType t, FloatType u")(
    "APFloat::isRepresentableBy(t.getFloatSemantics(), u.getFloatSemantics())", "is_representable_by(t, u)"
)
over("RankedTensorType t, RankedTensorType u")("t.getEncoding() == u.getEncoding()")

call = over("ShapedType t")
call("tuple_of(t.getElementType(), t.hasStaticShape())")
call("t.getElementTypeBitWidth()", needs=TYPES_CPP("t.getElementType().isIntOrFloat()"))
call("t.getShape()")
call("cast<TensorType>(t).getShape()", needs=BUILTIN_TYPES_CPP("t.hasRank()"))
call("cast<BaseMemRefType>(t).getShape()", needs=BUILTIN_TYPES_CPP("t.hasRank()"))
call("t.getNumDynamicDims()")

over("ShapedType t, Type u")("t.clone(u)", needs=BUILTIN_TYPES_CPP("holds(t, u)"))

call = over("ShapedType t, Small n")
for name in ("getDimSize", "isDynamicDim", "isStaticDim"):
    call(f"t.{name}(n)")
call("t.getDynamicDimIndex(n)")

over("Shape a, Shape b")("verifyCompatibleShape(a, b)")

over("Shape a, Shape b")("OpTrait::util::staticallyKnownBroadcastable(a, b)", "statically_broadcastable(a, b)")

# Making types

call = over("")
call("tuple_of(rewriter.getI1Type(), rewriter.getIndexType(), IndexType::get(context))", "(I1, INDEX, INDEX)")
for name in ("I2", "I4", "I8", "I16", "I32", "I64", "F16", "BF16", "F32", "F64"):
    call(f"rewriter.get{name}Type()")
over("unsigned w", only="w <= 4096 || w > IntegerType::kMaxWidth")(
    "tuple_of(IntegerType::get(context, w), rewriter.getIntegerType(w))",
    "(integer_type(w), integer_type(w))",
    needs=BUILTIN_TYPES_CPP("verifies<IntegerType>(w, IntegerType::Signless)"),
)

IS_A_TENSOR = BUILTIN_TYPES_CPP("verifies<RankedTensorType>(shape, t, Attribute())")
over("List shape, Type t")("RankedTensorType::get(shape, t)", "ranked_tensor_type(shape, t)", needs=IS_A_TENSOR)
over("Axes shape, IntegerType t, RankedTensorType u")(
    "RankedTensorType::get(shape, t, u.getEncoding())", "ranked_tensor_type(shape, t, u)", needs=IS_A_TENSOR
)
over("Type t")("UnrankedTensorType::get(t)", needs=BUILTIN_TYPES_CPP("verifies<UnrankedTensorType>(t)"))
over("Axes shape, IntegerType t")("RankedTensorType::get(shape, t, Attribute())", needs=IS_A_TENSOR)

call = over("TensorType u, Axes shape, Scalar t", needs=IS_A_TENSOR)
call("tuple_of(u.clone(shape, t), u.cloneWith(shape, t))")
over("TensorType t, Axes shape")("t.clone(shape)", needs=BUILTIN_TYPES_CPP("!llvm::is_contained(shape, -1)"))
over("TensorType t")("tuple_of(t.clone({2, 3}), t.clone({}, rewriter.getI1Type()))")
over("ShapedType t, Type u")("t.cloneWith(std::nullopt, u)", needs=BUILTIN_TYPES_CPP("holds(t, u)"))

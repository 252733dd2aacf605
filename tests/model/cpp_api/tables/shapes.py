"""The utilities, members and builders of tensor, linalg and tosa."""

from cpp_api.calls import Table, asserted_in

TABLE = Table(
    "shapes",
    headers=(
        "mlir/Dialect/Affine/IR/AffineOps.h",
        "mlir/Dialect/Linalg/IR/Linalg.h",
        "mlir/Dialect/Tensor/IR/Tensor.h",
        "mlir/Dialect/Tosa/IR/TosaOps.h",
        "mlir/Dialect/Tosa/Utils/ConversionUtils.h",
        "mlir/Dialect/Utils/IndexingUtils.h",
    ),
    dialects=("linalg::LinalgDialect", "tosa::TosaDialect"),
)
over = TABLE.over

TENSOR_OPS_CPP = asserted_in("mlir/lib/Dialect/Tensor/IR/TensorOps.cpp")
LINALG_OPS_CPP = asserted_in("mlir/lib/Dialect/Linalg/IR/LinalgOps.cpp")
ATTRIBUTES_CPP = asserted_in("mlir/lib/IR/BuiltinAttributes.cpp")

TENSOR, RANKED = "Argument<TensorType>", "Argument<RankedTensorType>"

# Casts

over("Type t, Type u")("tensor::preservesStaticInformation(t, u)", "preserves_static_information(t, u)")
over("tensor::CastOp op")(
    "tuple_of(tensor::canFoldIntoConsumerOp(op), tensor::canFoldIntoProducerOp(op))",
    "(op.can_fold_into_consumer, op.can_fold_into_producer)",
)
over(f"TensorType t, {TENSOR} v")("rewriter.createOrFold<tensor::CastOp>(loc, t, v)", "cast_to(t, v)")

call = over("Result v")
call(
    "auto op = v.getDefiningOp<tensor::CastOp>(); return tensor::canFoldIntoConsumerOp(op) ? op : nullptr;",
    "erasing_cast(v)",
)
call(
    "auto user = UnrealizedConversionCastOp::create(rewriter, loc, v.getType(), v); tensor::foldTensorCast(user);"
    " return user.getOperand(0);",
    "before_cast(v)",
)

# Sizes

IS_RANKED = "isa<RankedTensorType>(v.getType())"
over("Argument v")("tensor::getMixedSizes(rewriter, loc, v)", "mixed_sizes(v)", needs=TENSOR_OPS_CPP(IS_RANKED))
over(f"{TENSOR} v, Small n")(
    "tensor::getMixedSize(rewriter, loc, v, n)",
    "mixed_size(v, n)",
    needs=TENSOR_OPS_CPP(f"{IS_RANKED} && n >= 0 && n < cast<ShapedType>(v.getType()).getRank()"),
)
over("Mixed a, Mixed b")(
    "auto d = [](int n) { return rewriter.getAffineDimExpr(n); };"
    " return getConstantIntValue(affine::makeComposedFoldedAffineApply(rewriter, loc, d(0) + d(1), {a, b}));",
    "total = folded_sum(a, b); return total.constant if total.is_constant else None",
    needs=asserted_in("mlir/lib/IR/AffineMap.cpp, as undefined arithmetic")(
        "[&] { int64_t sum; return !llvm::AddOverflow(getConstantIntValue(a).value_or(0),"
        " getConstantIntValue(b).value_or(0), sum); }()"
    ),
)

JOINABLE = "n >= 0 && n < t.getRank() && u.getRank() >= t.getRank()"
AGREE = "i == n || succeeded(verifyCompatibleDims({t.getDimSize(i), u.getDimSize(i)}))"
over("Small n, RankedTensorType t, RankedTensorType u")(
    "tensor::ConcatOp::inferResultType(n, {t, u})",
    "concat_type(n, [t, u])",
    needs=TENSOR_OPS_CPP(f"{JOINABLE} && llvm::all_of(llvm::seq(t.getRank()), [&](int i) {{ return {AGREE}; }})"),
)
over("Shape a, Shape b")("getReassociationIndicesForCollapse(a, b)", "reassociation_for_collapse(a, b)")
over("Shape a, Small n")(
    "SmallVector<int64_t> b(a.drop_front(n + 1)); b[0] = ShapedType::isDynamicShape(a.take_front(n + 2))"
    " ? ShapedType::kDynamic : ShapedType::getNumElements(a.take_front(n + 2));"
    " return getReassociationIndicesForCollapse(a, b);",
    "t = ranked_tensor_type(a.take_front(n + 2), I1);"
    " return reassociation_for_collapse(a, [t.num_elements if t.has_static_shape else DYNAMIC] + a.drop_front(n + 2))",
    only="n >= 0 && n + 2 <= a.size()",
)

# Slices

MASK = (
    "auto mask = computeRankReductionMask({}); std::optional<SmallVector<bool>> dropped; if (mask) dropped ="
    " llvm::map_to_vector(llvm::seq(a.size()), [&](unsigned n) {{ return mask->contains(n); }}); return dropped;"
)
over("Shape a, Shape b, bool c")(MASK.format("a, b, c"), "rank_reduction_mask(a, b, bool(c))")
over("Shape a, bool c")(
    "auto b = llvm::filter_to_vector(a, [](int64_t n) { return n != 1; });" + MASK.format("a, b, c"),
    "rank_reduction_mask(a, a.filter(lambda n: n != 1), bool(c))",
)
over("Shape a, bool c, bool d")(
    "SmallVector<int64_t> b; for (int64_t n : a) if (n != (c ? 1 : 2)) b.push_back(n);"
    " auto whole = RankedTensorType::get(a, rewriter.getI1Type());"
    " auto reduced = RankedTensorType::get(b, rewriter.getIntegerType(d ? 1 : 8));"
    " return tuple_of(int(isRankReducedType(whole, reduced)), int(isRankReducedType(reduced, whole)));",
    only="llvm::all_of(a, [](int64_t n) { return n >= 0 || ShapedType::isDynamic(n); })",
)
over("tensor::ExtractSliceOp op")(
    "auto a = op.getStaticSizes();" + MASK.format("a, op.getType().getShape()"), "op.dropped_axes"
)
over("tensor::ExtractSliceOp op")(
    "tuple_of(op.getMixedOffsets(), op.getMixedSizes(), op.getMixedStrides())", "op.lists"
)

SLICE, ONE_AXIS = "[size], [offset], [count], [stride]", "Size size, Mixed offset, Mixed count, Mixed stride"
IN_BOUNDS = "verifyInBoundsSlice({size}, {offset}, {count}, {stride}).isValid"
# Its arithmetic is undefined, with no assertion, where it overflows.
OVERFLOWS = (
    "[&] { auto n = decomposeMixedValues({offset, count, stride}).first; int64_t end;"
    " return !ShapedType::isDynamicShape({size, n[0], n[1], n[2]}) && n[0] < size && (llvm::SubOverflow(n[1], 1l, end)"
    " || llvm::MulOverflow(end, n[2], end) || llvm::AddOverflow(end, n[0], end)); }()"
)
call = over(ONE_AXIS)
call(
    IN_BOUNDS,
    f"is_in_bounds_slice({SLICE})",
    needs=asserted_in("mlir/lib/Interfaces/ViewLikeInterface.cpp, as undefined arithmetic")(f"!{OVERFLOWS}"),
)
call(OVERFLOWS, f"slice_overflows({SLICE})")
call(f"!{OVERFLOWS} && {IN_BOUNDS}", f"stays_in_bounds({SLICE})")
over("int64_t offset, int64_t size, int64_t stride")(
    "int64_t end; return llvm::SubOverflow(size, 1l, end) || llvm::MulOverflow(end, stride, end)"
    " || llvm::AddOverflow(end, offset, end);",
    "slice_end_overflows(offset, size, stride)",
)

# Members of ops

over("tensor::EmptyOp op")("op.getMixedSizes()", "op.mixed_sizes")
over("tensor::EmptyOp op, Small n")(
    "op.getDynamicSize(n)",
    "op.dynamic_size(n)",
    needs=TENSOR_OPS_CPP("n >= 0 && n < op.getType().getRank() && op.getType().isDynamicDim(n)"),
)
over("tensor::PadOp op")("op.getConstantPaddingValue()", "op.constant_padding_value")

over("tensor::GenerateOp op, Index i")(
    "IRMapping indices; indices.map(op.getBody().getArgument(0), i);"
    " return indices.lookupOrDefault(op.getBody().front().getTerminator()->getOperand(0));",
    "inline_body(op.body, [i])",
)

call = over("tensor::FromElementsOp op")
call(
    "tuple_of(op.getElements().size(), !op.getElements().empty(), op.getElements())",
    "(op.elements.size, bool(op.elements), [*op.elements])",
)
call("op.getElements()[1]", "op.elements[1]")
call("llvm::all_of(op.getElements(), [](Value v) { return matchPattern(v, m_One()); })", "op.elements.all(is_one)")
CONSTANTS = (
    "llvm::map_to_vector(op.getElements(), [](Value v) { Attribute a; matchPattern(v, m_Constant(&a)); return a; })"
)
over("tensor::FromElementsOp op, Small n")(
    f"DenseElementsAttr::get(op.getType().clone({{n}}), {CONSTANTS})",
    "dense_attr(ranked_tensor_type([n], op.type.element_type), op.elements)",
    only=f"n >= 0 && op.getNumOperands() > 0 && !llvm::is_contained({CONSTANTS}, nullptr)",
    needs=ATTRIBUTES_CPP(
        f"n == op.getNumOperands() && llvm::all_of({CONSTANTS}, [&](auto a) {{ return isElementOf(a, op.getType()); }})"
    ),
)

call = over("Result v")
call("v.getDefiningOp<DestinationStyleOpInterface>() != nullptr", "destination_style_op(v) is not None")
call(
    "v.getDefiningOp<DestinationStyleOpInterface>().getTiedOpOperand(cast<OpResult>(v))->get()",
    "destination_style_op(v).tied_init(v)",
)
call(
    "int count = 0; for (; auto op = v.getDefiningOp<tensor::CastOp>(); ++count) v = op.getSource(); return count;",
    "len([*producer_chain(v, 'tensor.cast', 'source', at_most=2)])",
)

call = over("linalg::GenericOp op")
call(
    "tuple_of(op.getOperands(), op.getResultTypes(), op.getNumLoops())", "(op.operands, op.result_types, op.num_loops)"
)
call("op.getStaticLoopRanges()", "op.static_loop_ranges")
call(
    "tuple_of(op.hasPureTensorSemantics(), op.isAllParallelLoops())",
    "(op.has_pure_tensor_semantics, op.is_all_parallel_loops)",
)
call("tuple_of(op.isSingleInputOutput(), op.isSingleYieldOp())", "(op.is_single_input_output, op.is_single_yield_op)")
call("op.getBody()->getArgumentTypes()", "[each.type for each in op.body.arguments]")

call(
    "tuple_of(op.getBody()->getNumArguments(), op.getBody()->getArguments().size(),"
    " op.getBody() == &op.getRegion().front())"
)
call("op.getDpsInitsMutable().size()")
call("op.getOutputs().getBeginOperandIndex()")
call("op.getDpsInitsMutable()[0].get()")
call(
    "Block *body = &op->getRegion(0).front(); Operation *end = body->getTerminator();"
    " return tuple_of(end->getOperand(0) == body->getArgument(0), end->getOperands().size());"
)
call(
    "Block *body = op.getBody(); Operation *first = &body->front();"
    " return tuple_of(body->getOperations().size(), llvm::hasSingleElement(*body), first->getNumOperands(),"
    " body->getTerminator()->getNumOperands(), body->getArguments().back().getArgNumber());"
)
over("arith::AddIOp op")(
    "IRMapping mapping; mapping.map(op.getLhs(), op.getRhs()); Operation *copy = rewriter.clone(*op, mapping);"
    " return copy;"
)
over("tensor::PadOp op")(
    "Block *body = &op.getBodyRegion().front(); Value v = body->getTerminator()->getOperand(0);"
    " return tuple_of(v.getParentBlock() == body, v.getType());"
)
over("tensor::GenerateOp op")("op.getRegion().front().getNumArguments()")
over("linalg::GenericOp op, Small n")("op.getBody()->getArgument(n).getType()")

COPY = "auto copy = cast<linalg::GenericOp>(rewriter.clone(*op)); Block &body = *copy.getBody();"
call(
    f"{COPY} body.getArgument(0).replaceAllUsesWith(body.getArguments().back());"
    " return llvm::map_to_vector(body.getArguments(), [](Value v) { return v.use_empty(); });",
    "body = op.body.clone(); body.replace_all_uses(body.arguments[0], body.arguments.back());"
    " return [not any(each is used for _, used in body.uses()) for each in body.arguments]",
    only="op.getNumDpsInputs() > 0",
)
call(
    f"{COPY} rewriter.setInsertionPointToStart(&body); arith::ConstantIndexOp::create(rewriter, loc, 1);"
    " return tuple_of(&body.front(), body.getOperations().size() - 1);",
    "body = op.body.clone()\nwith rewriter.at_start_of(body): constant_index(1)\nreturn body.ops[0], len(body.ops)",
)
over("linalg::GenericOp op, Small n")(
    f"{COPY} body.eraseArgument(n); auto left = body.getNumArguments(); copy.erase(); return left;",
    "body = op.body.clone(); body.erase_argument(n); return body.arguments.size",
    needs=asserted_in("mlir/lib/IR/Block.cpp")(
        "size_t(n) < op.getBody()->getNumArguments() && op.getBody()->getArgument(n).use_empty()"
    ),
)

OUTER = (
    "SmallVector<int64_t> outer(op.getAllOuterDims()); if (!op.getOuterDimsPerm().empty())"
    " applyPermutationToVector(outer, invertPermutationVector(op.getOuterDimsPerm()));"
)
for name, packed, unpacked in (("PackOp", "Dest", "Source"), ("UnPackOp", "Source", "Dest")):
    call = over(f"linalg::{name} op")
    call(f"tuple_of(Value(op.get{packed}()), Value(op.get{unpacked}()))", "(op.packed, op.unpacked)")
    call(f"{OUTER} return outer;", "[op.outer_dim(axis) for axis in range(op.unpacked.type.rank)]")
    call(
        f"{OUTER} auto tiled = [&](ArrayRef<int64_t> sizes) {{ return llvm::map_to_vector(op.getInnerDimsPos(),"
        " [&](int64_t axis) { return sizes[axis]; }); };"
        f" return tuple_of(tiled(outer), op.getMixedTiles(), tiled(op.get{unpacked}Type().getShape()));",
        "[[getattr(axis, part) for axis in op.tiled_axes] for part in ('outer', 'tile', 'size')]",
    )

REQUIRES_PADDING = (
    "linalg::PackOp::requirePaddingValue(op.getSourceType().getShape(), op.getInnerDimsPos(),"
    " op.getDestType().getShape(), op.getOuterDimsPerm(), op.getMixedTiles())"
)
call = over("linalg::PackOp op")
call("bool(op.getPaddingValue())", "op.has_padding_value")
call(REQUIRES_PADDING, "op.require_padding_value()")
# `paddingIsNotNeeded` is private to LinalgOps.cpp. It shows in what `canonicalize` does.
call(
    "auto copy = cast<linalg::PackOp>(rewriter.clone(*op)); linalg::PackOp::canonicalize(copy, rewriter);"
    " return !copy.getPaddingValue();",
    "op.padding_is_not_needed()",
)

# Builders. Both sides then run the verifier of each new op.


def builder(parameters, cpp, arguments, name, python=None, **options):
    over(parameters)(
        f"{cpp}::create(rewriter, loc, {arguments})", f"rewriter.create('{name}', {python or arguments})", **options
    )


builder(f"TensorType t, {TENSOR} v", "tensor::CastOp", "t, v", "tensor.cast")
builder("Argument v", "tensor::RankOp", "v", "tensor.rank")
builder("Argument v, Index i", "tensor::DimOp", "v, i", "tensor.dim")
builder(f"{TENSOR} v, Index i", "tensor::ExtractOp", "v, i", "tensor.extract", "v, [i]")
builder(f"{TENSOR} v, Argument x, Index i", "tensor::InsertOp", "x, v, i", "tensor.insert", "x, v, [i]")
builder("TensorType t, Argument x", "tensor::SplatOp", "t, x, ValueRange()", "tensor.splat", "t, x, []")
builder(
    "TensorType t, Argument x",
    "tensor::FromElementsOp",
    "t, ValueRange{x, x, x, x}",
    "tensor.from_elements",
    "t, [x] * 4",
)
builder(f"TensorType t, {TENSOR} v, {RANKED} w", "tensor::ReshapeOp", "t, v, w", "tensor.reshape")
builder(
    "MixedList sizes, IntegerType t",
    "tensor::EmptyOp",
    "sizes, t",
    "tensor.empty",
    needs=TENSOR_OPS_CPP("verifies<RankedTensorType>(ArrayRef(decomposeMixedValues(sizes).first), t, Attribute())"),
)
builder(
    f"{RANKED} v",
    "tensor::ConcatOp",
    "0, ValueRange{v, v}",
    "tensor.concat",
    "None, 0, [v, v]",
    needs=TENSOR_OPS_CPP("cast<ShapedType>(v.getType()).getRank() > 0"),
)
builder(
    f"{RANKED} v, MixedList sizes, Mixed m",
    "tensor::ExtractSliceOp",
    "v, SmallVector(sizes.size(), m), sizes, SmallVector(sizes.size(), m)",
    "tensor.extract_slice",
    "None, v, [m] * len(sizes), sizes, [m] * len(sizes)",
    only="!llvm::is_contained(decomposeMixedValues(sizes).first, INT64_MAX) && !isConstantIntValue(m, INT64_MAX)",
    needs=TENSOR_OPS_CPP(
        "sizes.size() == cast<ShapedType>(v.getType()).getRank()"
        " && !llvm::is_contained(decomposeMixedValues(sizes).first, -1)"
    ),
)
builder(
    "tensor::ExtractSliceOp op",
    "tensor::InsertSliceOp",
    "op, op.getSource(), op.getMixedOffsets(), op.getMixedSizes(), op.getMixedStrides()",
    "tensor.insert_slice",
    "op.result, op.source, *op.lists",
)

GROUPS = "ArrayRef<ReassociationIndices>{{0, 1}}"
builder(
    f"RankedTensorType t, {RANKED} v",
    "tensor::CollapseShapeOp",
    f"t, v, {GROUPS}",
    "tensor.collapse_shape",
    "t, v, [[0, 1]]",
)
builder(
    f"RankedTensorType t, {RANKED} v",
    "tensor::ExpandShapeOp",
    f"t, v, {GROUPS}",
    "tensor.expand_shape",
    "t, v, [[0, 1]]",
    only="t.getRank() == 2 && cast<ShapedType>(v.getType()).getRank() == 1 && t.getNumDynamicDims() < 2",
    needs=asserted_in("mlir/lib/Dialect/Arith/Utils/Utils.cpp")(
        "t.hasStaticShape() || !cast<ShapedType>(v.getType()).hasStaticShape()"
    ),
)
over("tensor::PadOp op, Mixed m")(
    "tensor::PadOp::create(rewriter, loc, op.getType(), op.getSource(), {m}, op.getMixedLowPad(),"
    " op.getMixedHighPad()[0].dyn_cast<Value>())",
    "rewriter.create('tensor.pad', op.type, op.source, [m], op.low, op.body)",
)
over("tensor::GenerateOp op, Index i")(
    "tensor::GenerateOp::create(rewriter, loc, op.getType(), i,"
    " [&](OpBuilder &b, Location, ValueRange) { tensor::YieldOp::create(b, loc, i); })",
    "rewriter.create('tensor.generate', op.type, [i], op.body)",
)
builder(
    f"{RANKED} v", "tensor::GatherOp", "v.getType(), v, v, ArrayRef<int64_t>{0}", "tensor.gather", "v.type, v, v, [0]"
)

builder(
    f"{RANKED} v, Argument<IntegerType> x",
    "linalg::FillOp",
    "x, v",
    "linalg.fill",
    only="getElementTypeOrSelf(v) == x.getType()",
)
builder(
    f"{RANKED} v, {RANKED} w",
    "linalg::CopyOp",
    "v, w",
    "linalg.copy",
    only="getElementTypeOrSelf(v) == getElementTypeOrSelf(w)",
)
builder(
    f"{RANKED} v, {RANKED} w, Axes axes",
    "linalg::TransposeOp",
    "v, w, axes",
    "linalg.transpose",
    only="!llvm::is_contained(axes, -1)",
)
builder(f"{RANKED} v, {RANKED} w, Axes axes", "linalg::BroadcastOp", "v, w, axes", "linalg.broadcast")

LAYOUT = "op.getSource(), op.getDest(), op.getInnerDimsPos(), op.getMixedTiles()"
IN_A_RULE = "op.source, op.dest, op.inner_dims_pos, op.tiles"
builder(
    "linalg::PackOp op",
    "linalg::PackOp",
    f"{LAYOUT}, std::nullopt, op.getOuterDimsPerm()",
    "linalg.pack",
    f"{IN_A_RULE}, [], op.outer_dims_perm",
)
over("linalg::PackOp op, Axes axes")(
    "linalg::PackOp::create(rewriter, loc, op.getSource(), op.getDest(), op.getInnerDimsPos(), op.getMixedTiles(),"
    " std::nullopt, axes).verify(); return true;",
    "new = op.updated(padding=[], outer_dims_perm=axes); new.verify_layout(); new.verify_padding(); return True",
)
builder(
    "linalg::UnPackOp op",
    "linalg::UnPackOp",
    f"{LAYOUT}, op.getOuterDimsPerm()",
    "linalg.unpack",
    f"{IN_A_RULE}, op.outer_dims_perm",
)
over("linalg::GenericOp op")(
    "auto made = linalg::GenericOp::create(rewriter, loc, op.getResultTypes(), op.getInputs(), op.getOutputs(),"
    " op.getIndexingMapsArray(), op.getIteratorTypesArray());"
    " rewriter.cloneRegionBefore(op.getRegion(), made.getRegion(), made.getRegion().begin()); return made;",
    "rewriter.create('linalg.generic', op.result_types, op.inputs, op.outputs, op.indexing_maps,"
    " op.iterator_types, op.body)",
)
over("")(
    "auto op = linalg::IndexOp::create(rewriter, loc, 0); op->remove(); return op;",
    "rewriter.create('linalg.index', 0)",
)
over("Index i, Index j")(
    "affine::AffineApplyOp::create(rewriter, loc, rewriter.getAffineDimExpr(0) + rewriter.getAffineDimExpr(1),"
    " ValueRange{i, j})",
    "rewriter.create('affine.apply', read_map('affine_map<(d0, d1) -> (d0 + d1)>'), [i, j])",
)

UNARY, BINARY = f"TensorType t, {TENSOR} v", f"TensorType t, {TENSOR} v, {TENSOR} w"
builder(UNARY, "tosa::AbsOp", "t, v", "tosa.abs")
builder(UNARY, "tosa::CastOp", "t, v", "tosa.cast")
builder(BINARY, "tosa::AddOp", "t, v, w", "tosa.add")
builder(BINARY, "tosa::MaximumOp", "t, v, w", "tosa.maximum")
builder(f"{BINARY}, bool c", "tosa::ArithmeticRightShiftOp", "t, v, w, c", "tosa.arithmetic_right_shift")
builder(f"{TENSOR} c, {TENSOR} v", "tosa::SelectOp", "v.getType(), c, v, v", "tosa.select", "v.type, c, v, v")
builder(f"{TENSOR} v, {TENSOR} w", "tosa::MulOp", "v.getType(), v, v, w", "tosa.mul", "v.type, v, v, w")
builder(f"{TENSOR} v, {TENSOR} w", "tosa::NegateOp", "v.getType(), v, w, w", "tosa.negate", "v.type, v, w, w")
builder("DenseElementsAttr a", "tosa::ConstOp", "a.getType(), a", "tosa.const", "a.type, a")
builder(f"{TENSOR} v, IntegerAttr a", "tosa::ClampOp", "v.getType(), v, a, a", "tosa.clamp", "v.type, v, a, a")
builder(
    f"{UNARY}, Axes axes",
    "tosa::TransposeOp",
    "t, v, SmallVector<int32_t>(axes.begin(), axes.end())",
    "tosa.transpose",
    "t, v, axes",
)
over(f"{TENSOR} v")(
    "auto t = cast<ShapedType>(v.getType()).clone({4});"
    " return tosa::ReshapeOp::create(rewriter, loc, t, v, tosa::getTosaConstShape(rewriter, loc, {4})).getType();",
    "rewriter.create('tosa.reshape', ranked_tensor_type([4], v.type.element_type, v.type), v, [4]).type",
)


# The getters of ODS for lists of operands and for arrays.

call = over("tensor::ExtractSliceOp op")
call("tuple_of(op.getStaticSizes(), op.getSizes().size(), op->getNumOperands())")
call("tuple_of(op.getSource(), op.getStaticOffsetsAttr() == op.getStaticStridesAttr())")
call("auto a = op.getStaticSizesAttr(); return tuple_of(a.asArrayRef(), a.size(), a.getSize(), a.empty());")
call("op.getStaticSizesAttr()[0]", only="!op.getStaticSizes().empty()")
over("List a, List b")("rewriter.getDenseI64ArrayAttr(a) == DenseI64ArrayAttr::get(context, b)")
call = over("List a")
call(
    "Attribute x = rewriter.getDenseI64ArrayAttr(a);"
    " return tuple_of(isa<DenseArrayAttr>(x), isa<ArrayAttr>(x), isa<TypedAttr>(x));"
)
call("Attribute x = rewriter.getDenseI64ArrayAttr(a), y = rewriter.getUnitAttr(); return x == y;")

SPLIT = (
    "auto op = affine::AffineLinearizeIndexOp::create(rewriter, loc, ValueRange{x, y, x}, ValueRange{x, y},"
    " ArrayRef<int64_t>{ShapedType::kDynamic, ShapedType::kDynamic}, false);"
    " auto basis = op.getDynamicBasisMutable();"
)
call = over("Argument<IndexType> x, Argument<IndexType> y")
call(f"{SPLIT} basis.erase(0); op.setStaticBasis({{4, ShapedType::kDynamic}}); return op;")
call(f'{SPLIT} basis.erase(0, 2); op->setAttr("static_basis", rewriter.getDenseI64ArrayAttr({{2, 3}})); return op;')

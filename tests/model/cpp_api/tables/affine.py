"""`AffineMap` and `AffineExpr`."""

from cpp_api.calls import Table, asserted_in

TABLE = Table("affine", headers=("llvm/ADT/SmallBitVector.h",))
over = TABLE.over

AFFINE_MAP_CPP = asserted_in("mlir/lib/IR/AffineMap.cpp")

call = over("AffineMap m")
call(
    "tuple_of(m.getNumDims(), m.getNumResults(), m.isConstant(), m.isIdentity(), m.isProjectedPermutation())",
    "(m.num_dims, m.results.size, m.is_constant, m.is_identity, m.is_projected_permutation)",
    # The maps of a rule's ops have no symbols.
    only="m.getNumSymbols() == 0",
)
call(
    "tuple_of(isa<AffineDimExpr>(m.getResult(0)), isa<AffineConstantExpr>(m.getResult(0)))",
    "(m.results[0].is_dim, m.results[0].is_constant)",
    needs=AFFINE_MAP_CPP("m.getNumResults() > 0"),
)
call("cast<AffineDimExpr>(m.getResults().back()).getPosition()", "m.results.back().position")
call("cast<AffineConstantExpr>(m.getResults().back()).getValue()", "m.results.back().value")
call("m.getResults().front() == m.getResults().back()", "m.results.front() == m.results.back()")
NO_SYMBOLS = "m.getNumSymbols() == 0"
call(
    "concatAffineMaps({m, m, m}, context).getResults()[m.getNumResults()] == m.getResult(0)",
    only="m.getNumResults()",
)
call(
    "auto inverse = inversePermutation(m); SmallVector<int64_t> places;"
    " if (inverse) places = inverse.compose(llvm::to_vector(llvm::seq<int64_t>(5, 5 + m.getNumResults())));"
    " return tuple_of(bool(inverse), places);",
    only=f"{NO_SYMBOLS} && m.getNumDims()",
)
call("*rewriter.getAffineMapArrayAttr({m}).getAsValueRange<AffineMapAttr>().begin() == m")
call("tuple_of(m.getNumSymbols(), m.getNumInputs(), m.isIdentity(), m.isConstant())")
call("tuple_of(m.isPermutation(), m.isProjectedPermutation(), m.isProjectedPermutation(true))")
call("m.getConstantResults()", needs=AFFINE_MAP_CPP("m.isConstant()"))
call(
    "int n = 0; for (auto e : m.getResults())"
    " e.walk([&](AffineExpr part) { n += isa<AffineDimExpr>(part); }); return n;"
)
call(
    "AffineMap::get(1, 0, m.getResults(), context)",
    needs=AFFINE_MAP_CPP("!m.isFunctionOfDim(1) && !m.isFunctionOfSymbol(0)"),
)
over("AffineMap m, Small n")(
    "m.getDimPosition(n)",
    needs=AFFINE_MAP_CPP("unsigned(n) < m.getNumResults() && isa<AffineDimExpr>(m.getResult(n))"),
)
over("Small n", only="n >= 0")(
    "tuple_of(rewriter.getMultiDimIdentityMap(n),"
    " AffineMap::get(5, 0, {getAffineDimExpr(n, context), rewriter.getAffineDimExpr(1)}, context))"
)
over("int64_t n")("rewriter.getConstantAffineMap(n)")
over("AffineMap m, AffineMap n")("tuple_of(m == n, m != n)", "(m == n, m != n)")
over("Small n")("AffineMap::getMultiDimIdentityMap(n, context)", "identity_map(n)", only="n >= 0")
over("Small n, Axes dims")(
    "AffineMap::getMultiDimMapWithTargets(n, SmallVector<unsigned>(dims.begin(), dims.end()), context)",
    "projection_map(n, dims)",
    only="n >= 0",
    needs=AFFINE_MAP_CPP("llvm::all_of(dims, [&](unsigned dim) { return dim < n; })"),
)

call = over("AffineMap m")
call("tuple_of(m.isEmpty(), m.isSingleConstant(), m.isSymbolIdentity(), m.isMinorIdentity(), m.getBroadcastDims())")
call("m.getSingleConstantResult()", needs=AFFINE_MAP_CPP("m.isSingleConstant()"))
call("SmallVector<unsigned> zeros{7}; bool is = m.isMinorIdentityWithBroadcasting(&zeros); return tuple_of(is, zeros);")
call("tuple_of(m.isFunctionOfDim(0), m.isFunctionOfDim(1), m.isMinorIdentityWithBroadcasting())")
call("m.getResult(0).isFunctionOfSymbol(0)", only="m.getNumResults()")
call("concatAffineMaps({m, m}, context)")
call("compressUnusedDims(m)")
call("llvm::SmallBitVector first(m.getNumDims()); first.set(0); return compressDims(m, first);", only="m.getNumDims()")
call(
    "applyPermutationMap<int64_t>(m, {5, 6})", needs=AFFINE_MAP_CPP("m.isProjectedPermutation() && m.getNumDims() == 2")
)
call("AffineMap::get(2, 1, m.getResult(0).replaceDims({getAffineSymbolExpr(0, context)}))", only="m.getNumResults()")
call("m.replaceDimsAndSymbols({rewriter.getAffineConstantExpr(4)}, {rewriter.getAffineSymbolExpr(1)}, 2, 2)")
over("AffineMap m, AffineMap n")("m.compose(n)", needs=AFFINE_MAP_CPP("m.getNumDims() == n.getNumResults()"))

call = over("AffineMap m, Small n", only="n >= 0")
call("m.getResultPosition(getAffineDimExpr(n, context))")
call("auto a = m.getMajorSubMap(n), b = m.getMinorSubMap(n); return tuple_of(bool(a), a ? a : m, b ? b : m);")
call("m.getSliceMap(n, 1)", needs=AFFINE_MAP_CPP("unsigned(n) < m.getNumResults()"))
call("unsigned first = n; return m.getSubMap({first, 0u});", needs=AFFINE_MAP_CPP("unsigned(n) < m.getNumResults()"))

CONSTANTS = "SmallVector<Attribute> in{rewriter.getIndexAttr(n), Attribute()}; in.resize(m.getNumInputs());"
call = over("AffineMap m, Small n")
call(f"{CONSTANTS} SmallVector<int64_t> out; auto left = m.partialConstantFold(in, &out); return tuple_of(left, out);")
call(
    "SmallVector<Attribute> in(m.getNumInputs(), rewriter.getIndexAttr(n)), out; bool poison = false;"
    " bool folds = succeeded(m.constantFold(in, out, &poison)); return tuple_of(folds, poison, out);"
)

call = over("Small a, Small b", only="a >= 0 && b >= 0")
call("AffineMap::getMinorIdentityMap(a, b, context)", needs=AFFINE_MAP_CPP("b <= a"))
call("tuple_of(AffineMap::get(a, b, context), AffineMap::getConstantMap(a - b, context))")
over("Axes order", only="!order.empty()")(
    "AffineMap::getPermutationMap(order, context)",
    needs=AFFINE_MAP_CPP(
        "llvm::all_of(llvm::seq<int64_t>(order.size()), [&](auto n) { return is_contained(order, n); })"
    ),
)
over("AffineMap m, Axes places")(
    "m.dropResults(places)",
    only="llvm::all_of(places, [&](int64_t n) {"
    " return 0 <= n && n < m.getNumResults() && llvm::count(places, n) == 1; })",
)
over("AffineMap m, AffineMap n")(
    "auto a = getUnusedDimsBitVector({m}), b = getUnusedDimsBitVector({n}); return tuple_of(a == b, a != b);"
)

// The helpers of `mlir/IR` that combine affine maps without symbols.
namespace mlir {

AffineMap concatAffineMaps(ArrayRef<AffineMap> maps, MLIRContext *context) {
  unsigned dims = 0;
  SmallVector<AffineExpr> results;
  for (AffineMap map : maps) {
    dims = std::max(dims, map.getNumDims());
    llvm::append_range(results, map.getResults());
  }
  return AffineMap::get(dims, 0, results, context);
}

// For each dimension, the first result that is just that dimension. Null if one has none.
AffineMap inversePermutation(AffineMap map) {
  SmallVector<AffineExpr> firsts;
  for (unsigned dim = 0; dim < map.getNumDims(); ++dim) {
    auto results = map.getResults();
    auto found = llvm::find(results, getAffineDimExpr(dim, map.getContext()));
    if (found == results.end())
      return AffineMap();
    firsts.push_back(getAffineDimExpr(found - results.begin(), map.getContext()));
  }
  return AffineMap::get(map.getNumResults(), 0, firsts, map.getContext());
}

} // namespace mlir

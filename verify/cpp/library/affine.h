// What `mlir/IR` offers for affine maps, in terms of the few functions that `affine.py` has.
namespace mlir {

AffineMap withResults(AffineMap map, ArrayRef<AffineExpr> results) {
  return AffineMap::get(map.getNumDims(), map.getNumSymbols(), results, map.getContext());
}

// Each map keeps its own symbols, so those of a later one are renumbered.
AffineMap concatAffineMaps(ArrayRef<AffineMap> maps, MLIRContext *context) {
  unsigned dims = 0, symbols = 0;
  SmallVector<AffineExpr> results;
  for (AffineMap map : maps) {
    SmallVector<AffineExpr> moved;
    for (unsigned n = 0; symbols && n < map.getNumSymbols(); ++n)
      moved.push_back(getAffineSymbolExpr(symbols + n, context));
    for (AffineExpr result : map.getResults())
      results.push_back(moved.empty() ? result : result.replaceDimsAndSymbols({}, moved));
    dims = std::max(dims, map.getNumDims());
    symbols += map.getNumSymbols();
  }
  return AffineMap::get(dims, symbols, results, context);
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

llvm::SmallBitVector getUnusedDimsBitVector(ArrayRef<AffineMap> maps) {
  llvm::SmallBitVector unused(maps[0].getNumDims());
  for (unsigned dim = 0; dim < unused.size(); ++dim)
    unused[dim] = llvm::none_of(maps, [&](AffineMap map) { return map.isFunctionOfDim(dim); });
  return unused;
}

// A dimension that is dropped becomes 0 wherever it is used.
AffineMap compressDims(AffineMap map, const llvm::SmallBitVector &dropped) {
  SmallVector<AffineExpr> renamed;
  unsigned kept = 0;
  for (unsigned dim = 0; dim < map.getNumDims(); ++dim) {
    renamed.push_back(dropped.test(dim) ? getAffineConstantExpr(0, map.getContext())
                                        : getAffineDimExpr(kept, map.getContext()));
    kept += !dropped.test(dim);
  }
  return map.replaceDimsAndSymbols(renamed, {}, kept, map.getNumSymbols());
}

AffineMap compressUnusedDims(AffineMap map) { return compressDims(map, getUnusedDimsBitVector({map})); }

template <class T> SmallVector<T> applyPermutationMap(AffineMap map, ArrayRef<T> items) {
  assert(map.isProjectedPermutation());
  assert(map.getNumInputs() == items.size());
  SmallVector<T> picked;
  for (unsigned n = 0; n < map.getNumResults(); ++n)
    picked.push_back(items[map.getDimPosition(n)]);
  return picked;
}

} // namespace mlir

namespace methods {

AffineMap getConstantAffineMap(Builder &builder, int64_t number) {
  return AffineMap::getConstantMap(number, builder.getContext());
}

bool isEmpty(AffineMap map) { return !map.getNumInputs() && !map.getNumResults(); }
bool isSingleConstant(AffineMap map) { return map.getNumResults() == 1 && map.isConstant(); }

int64_t getSingleConstantResult(AffineMap map) {
  assert(map.isSingleConstant());
  return map.getConstantResults()[0];
}

// In spite of its name, MLIR asks here for dimensions, one for each symbol.
bool isSymbolIdentity(AffineMap map) {
  return llvm::equal(map.getResults(), AffineMap::getMultiDimIdentityMap(map.getNumSymbols(), map.getContext()).getResults());
}

bool isFunctionOfDim(AffineMap map, unsigned dim) {
  return llvm::any_of(map.getResults(), [&](AffineExpr result) { return result.isFunctionOfDim(dim); });
}

bool isMinorIdentity(AffineMap map) {
  return map.getNumResults() <= map.getNumDims() &&
         map == AffineMap::getMinorIdentityMap(map.getNumDims(), map.getNumResults(), map.getContext());
}

SmallVector<unsigned> getBroadcastDims(AffineMap map) {
  SmallVector<unsigned> zeros;
  for (auto [place, result] : llvm::enumerate(map.getResults()))
    if (result == getAffineConstantExpr(0, map.getContext()))
      zeros.push_back(place);
  return zeros;
}

bool isMinorIdentityWithBroadcasting(AffineMap map, SmallVectorImpl<unsigned> *zeros = nullptr) {
  if (zeros)
    zeros->clear();
  if (map.getNumResults() > map.getNumDims())
    return false;
  unsigned leading = map.getNumDims() - map.getNumResults();
  for (auto [place, result] : llvm::enumerate(map.getResults())) {
    bool isZero = result == getAffineConstantExpr(0, map.getContext());
    if (!isZero && result != getAffineDimExpr(leading + place, map.getContext()))
      return false;
    if (isZero && zeros)
      zeros->push_back(place);
  }
  return true;
}

std::optional<unsigned> getResultPosition(AffineMap map, AffineExpr dim) {
  for (auto [place, result] : llvm::enumerate(map.getResults()))
    if (isa<AffineDimExpr>(dim) && result == dim)
      return place;
  return std::nullopt;
}

AffineMap getSliceMap(AffineMap map, unsigned start, unsigned length) {
  return withResults(map, map.getResults().slice(start, length));
}

AffineMap getMajorSubMap(AffineMap map, unsigned count) {
  return count ? withResults(map, map.getResults().take_front(count)) : AffineMap();
}

AffineMap getMinorSubMap(AffineMap map, unsigned count) {
  return count ? withResults(map, map.getResults().take_back(count)) : AffineMap();
}

// The places are dropped from the last to the first, each from what is then left.
AffineMap dropResults(AffineMap map, ArrayRef<int64_t> places) {
  SmallVector<int64_t> sorted(places);
  llvm::sort(sorted);
  SmallVector<AffineExpr> results(map.getResults());
  for (int64_t place : llvm::reverse(sorted))
    results.erase(results.begin() + place);
  return withResults(map, results);
}

AffineMap getSubMap(AffineMap map, ArrayRef<unsigned> places) {
  SmallVector<AffineExpr> results;
  for (unsigned place : places)
    results.push_back(map.getResult(place));
  return withResults(map, results);
}

AffineMap replaceDimsAndSymbols(AffineMap map, ArrayRef<AffineExpr> dims, ArrayRef<AffineExpr> symbols,
                                unsigned dimCount, unsigned symbolCount) {
  SmallVector<AffineExpr> results;
  for (AffineExpr result : map.getResults())
    results.push_back(result.replaceDimsAndSymbols(dims, symbols));
  return AffineMap::get(dimCount, symbolCount, results, map.getContext());
}

// The symbols of `outer` come first.
AffineMap compose(AffineMap outer, AffineMap inner) {
  assert(outer.getNumDims() == inner.getNumResults());
  AffineMap placeholder = AffineMap::get(0, outer.getNumSymbols(), outer.getContext());
  AffineMap moved = concatAffineMaps({placeholder, inner}, outer.getContext());
  return outer.replaceDimsAndSymbols(moved.getResults(), {}, inner.getNumDims(), moved.getNumSymbols());
}

// `numbers` ends up empty unless each result folds.
AffineMap partialConstantFold(AffineMap map, ArrayRef<Attribute> constants, SmallVectorImpl<int64_t> *numbers = nullptr,
                              bool *hasPoison = nullptr) {
  assert(constants.size() == map.getNumInputs());
  SmallVector<AffineExpr> results;
  bool allFold = true;
  for (AffineExpr result : map.getResults()) {
    auto [folds, number, isPoison] = foldedOverConstants(result, map.getNumDims(), constants);
    if (hasPoison && isPoison) {
      *hasPoison = true;
      return AffineMap();
    }
    results.push_back(folds ? getAffineConstantExpr(number, map.getContext()) : result);
    allFold = allFold && folds;
    if (numbers && allFold)
      numbers->push_back(number);
    else if (numbers)
      numbers->clear();
  }
  return withResults(map, results);
}

LogicalResult constantFold(AffineMap map, ArrayRef<Attribute> constants, SmallVectorImpl<Attribute> &results,
                           bool *hasPoison = nullptr) {
  SmallVector<int64_t> numbers;
  map.partialConstantFold(constants, &numbers, hasPoison);
  for (int64_t number : numbers)
    results.push_back(IntegerAttr::get(IndexType::get(map.getContext()), number));
  return success(!numbers.empty());
}

} // namespace methods

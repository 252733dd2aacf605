// RUN: mlir-opt %s --fold-memref-alias-ops
// Fault: miscompile: the target is undefined: vector.maskedload is out of bounds, in vector.maskedload
// Title: `--fold-memref-alias-ops` folds a `collapse_shape` into a vector access that spans rows
// Cause: A collapse_shape is folded into a vector load or store whose lanes span several rows, so they run past the end of one.
// Where: LoadOpOfCollapseShapeOpFolder and StoreOpOfCollapseShapeOpFolder, lib/Dialect/MemRef/Transforms/FoldMemRefAliasOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %m = [[2, 3], [4, 5]], %mask = [true, false, true, false], %other = [4, 5, 6, 7]
// Right: the source gives [2, 5, 4, 7]
// Wrong: the target is undefined: vector.maskedload is out of bounds, in vector.maskedload
// Guard: Fold only if the vector lies within the innermost axis of the source.
// Upstream: no report found

func.func @f(%m: memref<2x2xi32>, %mask: vector<4xi1>, %other: vector<4xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x2xi32> into memref<4xi32>
  %r = vector.maskedload %flat[%c0], %mask, %other : memref<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  return %r : vector<4xi32>
}

func.func @loads_affine(%i: index) -> index {
  // On main the pass builds ops of this dialect, and does not load it.
  %r = affine.apply affine_map<(i) -> (i + 1)>(%i)
  return %r : index
}

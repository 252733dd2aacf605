// RUN: mlir-opt %s --fold-memref-alias-ops
// Fault: A collapse_shape is folded into a vector load or store whose lanes span several rows, so they run past the end of one.
// Where: LoadOpOfCollapseShapeOpFolder and StoreOpOfCollapseShapeOpFolder, lib/Dialect/MemRef/Transforms/FoldMemRefAliasOps.cpp
// Runner: none, since the difference is undefined behaviour.
// Upstream: no report found

func.func @f(%m: memref<2x2xi32>, %mask: vector<4xi1>, %other: vector<4xi32>) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x2xi32> into memref<4xi32>
  %r = vector.maskedload %flat[%c0], %mask, %other : memref<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  return %r : vector<4xi32>
}

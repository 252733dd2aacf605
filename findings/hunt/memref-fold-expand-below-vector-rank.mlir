// RUN: mlir-opt %s --fold-memref-alias-ops | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: 'vector.load' op destination memref has lower rank than the result vector
// Title: `--fold-memref-alias-ops` folds an `expand_shape` into a vector load that needs its axes
// Cause: The load is moved to the source of the `expand_shape` with its vector type unchanged, even if that source has fewer axes than the vector.
// Where: LoadOpOfExpandShapeOpFolder, lib/Dialect/MemRef/Transforms/FoldMemRefAliasOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: it loads a `vector<2x2xi32>` from a `memref<4xi32>`
// Guard: Fold only if the vector's axes are also the trailing axes of the source.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/177016

func.func @f(%m: memref<4xi32>) -> vector<2x2xi32> {
  %c0 = arith.constant 0 : index
  %rows = memref.expand_shape %m [[0, 1]] output_shape [2, 2] : memref<4xi32> into memref<2x2xi32>
  %0 = vector.load %rows[%c0, %c0] : memref<2x2xi32>, vector<2x2xi32>
  return %0 : vector<2x2xi32>
}

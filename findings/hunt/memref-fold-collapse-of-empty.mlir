// RUN: mlir-opt %s --fold-memref-alias-ops | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: 'affine.delinearize_index' op no basis element may be statically non-positive
// Title: `--fold-memref-alias-ops` delinearizes an index by a size of 0
// Cause: An index into a collapsed axis is split by the sizes of its group. A static size of 0 becomes a basis that the verifier rejects, even if the access never runs.
// Where: resolveSourceIndicesCollapseShape, lib/Dialect/MemRef/Transforms/FoldMemRefAliasOps.cpp
// Likelihood: rare
// Needs: empty
// Compilers: 19 does not show it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds an `affine.delinearize_index` with 0 in its basis
// Guard: Do not fold a `collapse_shape` that has a static size of 0 in a group of several axes.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/138930

func.func @f(%m: memref<4x0xf32>, %n: index, %x: f32) {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<4x0xf32> into memref<0xf32>
  // On main the pass builds affine ops, and does not load their dialect. This loop does.
  affine.for %i = 0 to %n {
    memref.store %x, %flat[%i] : memref<0xf32>
  }
  return
}

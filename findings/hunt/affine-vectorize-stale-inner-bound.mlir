// RUN: mlir-opt %s --affine-super-vectorize=virtual-vector-size=4
// Fault: crash: the compiler crashes: SIGSEGV
// Title: Affine vectorization crashes if an inner bound uses the outer counter
// Cause: The new inner loop keeps the old bound operands, and so uses the counter of the scalar loop after that is erased.
// Where: vectorizeAffineForOp, lib/Dialect/Affine/Transforms/SuperVectorize.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: the compiler crashes: SIGSEGV
// Guard: Map the bound operands to their scalar replacements.
// Upstream: https://github.com/llvm/llvm-project/issues/121321, https://github.com/llvm/llvm-project/pull/184770

func.func @f(%m: memref<2x2xf32>, %v: f32) {
  affine.for %i = -3 to 21 step 4 {
    affine.for %j = affine_map<(d0) -> (d0)>(%i) to 1 step 2 {
      affine.store %v, %m[0, 1] : memref<2x2xf32>
    }
  }
  return
}

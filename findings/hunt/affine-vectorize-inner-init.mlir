// RUN: mlir-opt %s --affine-super-vectorize=virtual-vector-size=4
// Fault: crash: the compiler crashes: SIGSEGV
// Title: Affine vectorization crashes if an inner loop starts from the vectorized counter
// Cause: The counter has no vector form, so vectorizing it as an initial value gives null. The new loop is built from that with no check.
// Where: vectorizeAffineForOp, lib/Dialect/Affine/Transforms/SuperVectorize.cpp
// Likelihood: rare
// Needs: an inner loop that carries a value which starts as the outer counter
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: the compiler crashes: SIGSEGV
// Guard: Give up if an initial value cannot be vectorized.
// Upstream: no report found

func.func @f(%m: memref<4xindex>, %x: index) {
  affine.for %i = 0 to 4 {
    %0 = affine.for %j = 0 to 4 iter_args(%a = %i) -> (index) {
      %p = arith.addi %a, %x : index
      affine.yield %p : index
    }
    affine.store %0, %m[%i] : memref<4xindex>
  }
  return
}

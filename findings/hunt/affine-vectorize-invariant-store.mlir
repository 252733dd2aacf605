// RUN: mlir-opt %s --affine-super-vectorize=virtual-vector-size=4
// Fault: invalid-ir: the pass builds invalid IR: 'vector.transfer_write' op should not have broadcast dimensions
// Title: Affine vectorization turns a store at a fixed index into an invalid `transfer_write`
// Cause: If no index depends on the vectorized counter, the permutation map is a broadcast. A read may have such a map, but a write may not.
// Where: vectorizeAffineStore, lib/Dialect/Affine/Transforms/SuperVectorize.cpp
// Likelihood: rare
// Needs: a loop with at most one iteration
// Compilers: 19 shows it; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds a `vector.transfer_write` whose map is a broadcast
// Guard: Leave the loop scalar if the map of a store has a constant result.
// Upstream: https://github.com/llvm/llvm-project/pull/184618

func.func @f(%m: memref<2xi32>, %v: i32) {
  affine.for %i = 0 to 1 {
    affine.store %v, %m[0] : memref<2xi32>
  }
  return
}

// RUN: mlir-opt %s --affine-super-vectorize=virtual-vector-size=4
// Fault: crash: the compiler crashes: SIGSEGV
// Title: Affine vectorization visits an inner loop that it erased with the outer one
// Cause: Loops that overlap are grouped, and one of each group is vectorized. An outer loop joins only the group of its first inner loop, so a second inner loop is still tried after the whole nest has been replaced.
// Where: computeIntersectionBuckets, lib/Dialect/Affine/Transforms/SuperVectorize.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it crashes in the walk of the erased loop
// Guard: Merge all the groups that an outer loop encloses.
// Upstream: no report found

func.func @f(%a: memref<8x8xi32>, %b: memref<8x8xi32>, %v: i32) {
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      %w = arith.index_cast %j : index to i32
      affine.store %w, %a[%j, %i] : memref<8x8xi32>
    }
    affine.for %k = 0 to 8 {
      affine.store %v, %b[%k, %i] : memref<8x8xi32>
    }
  }
  return
}

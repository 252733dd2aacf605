// RUN: mlir-opt %s --affine-super-vectorize=virtual-vector-size=4
// Fault: miscompile: the buffer of argument 0 at [3] is 5 in the source, and 3 in the target
// Title: Affine vectorization writes past the loop's upper bound
// Cause: The last vector is cut off only at the end of the memref. If the loop ends earlier, and its trip count is no multiple of the vector size, the extra lanes are stored.
// Where: vectorizeAffineStore, lib/Dialect/Affine/Transforms/SuperVectorize.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %m = [2, 3, 4, 5], %v = 3
// Right: the source leaves [3, 3, 3, 5] in the buffer of argument 0, then returns
// Wrong: the target leaves [3, 3, 3, 3] in the buffer of argument 0, then returns
// Runner: the source prints 5 for m[3] and the target 3.
// Guard: Mask the transfers by the loop's upper bound, or leave such a loop alone.
// Upstream: https://github.com/llvm/llvm-project/issues/218120

func.func @f(%m: memref<4xi32>, %v: i32) {
  affine.for %i = 0 to 3 {
    affine.store %v, %m[%i] : memref<4xi32>
  }
  return
}

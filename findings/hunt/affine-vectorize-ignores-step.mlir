// RUN: mlir-opt %s --affine-super-vectorize=virtual-vector-size=4
// Fault: miscompile: the buffer of argument 0 at [3] is 5 in the source, and 3 in the target
// Title: Affine vectorization accesses adjacent elements in a loop with a step above 1
// Cause: The step is multiplied by the vector size, but the lanes of each transfer stay one element apart. A loop over the even elements then writes the first four.
// Where: vectorizeAffineForOp, lib/Dialect/Affine/Transforms/SuperVectorize.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %m = [2, 3, 4, 5, 6, 7, 8, 9], %v = 3
// Right: the source leaves [3, 3, 3, 5, 3, 7, 3, 9] in the buffer of argument 0, then returns
// Wrong: the target leaves [3, 3, 3, 3, 6, 7, 8, 9] in the buffer of argument 0, then returns
// Runner: the source prints 5 for m[3] and the target 3.
// Guard: Vectorize a loop only if its step is 1.
// Upstream: https://github.com/llvm/llvm-project/issues/225247

func.func @f(%m: memref<8xi32>, %v: i32) {
  affine.for %i = 0 to 8 step 2 {
    affine.store %v, %m[%i] : memref<8xi32>
  }
  return
}

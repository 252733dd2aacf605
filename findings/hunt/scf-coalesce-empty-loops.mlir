// RUN: mlir-opt %s --affine-loop-coalescing
// Fault: miscompile: the buffer of argument 1 at [0] is 2 in the source, and 3 in the target
// Title: Coalescing two empty loops gives a loop that runs
// Cause: A trip count is negative if the upper bound is below the lower, and the product of two such counts is positive.
// Where: emitNormalizedLoopBounds, lib/Dialect/SCF/Utils/Utils.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %n = 0, %m = [2], %v = 3
// Right: the source leaves [2] in the buffer of argument 1, then returns
// Wrong: the target leaves [3] in the buffer of argument 1, then returns
// Runner: on n = 0, the source prints 2 for m[0] and the target 3.
// Guard: Clamp each trip count at 0.
// Upstream: https://github.com/llvm/llvm-project/issues/223231

func.func @f(%n: i32, %m: memref<1xi32>, %v: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : i32
  scf.for %i = %c1 to %n step %c1 : i32 {
    scf.for %j = %c1 to %n step %c1 : i32 {
      memref.store %v, %m[%c0] : memref<1xi32>
    }
  }
  return
}

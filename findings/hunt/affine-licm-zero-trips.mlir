// RUN: mlir-opt %s --affine-loop-invariant-code-motion
// Fault: miscompile: the buffer of argument 1 at [0] is 2 in the source, and 3 in the target
// Title: Affine code motion hoists a store out of a loop that may not run
// Cause: An invariant store is moved before its loop with no check that the loop has an iteration.
// Where: LoopInvariantCodeMotion::runOnAffineForOp, lib/Dialect/Affine/Transforms/AffineLoopInvariantCodeMotion.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main does not show it
// Input: %n = 0, %m = [2], %v = 3
// Right: the source leaves [2] in the buffer of argument 1, then returns
// Wrong: the target leaves [3] in the buffer of argument 1, then returns
// Runner: on n = 0, the source prints 2 for m[0] and the target 3.
// Guard: Hoist an op with effects only if the loop is known to run at least once.
// Upstream: https://github.com/llvm/llvm-project/pull/189165

func.func @f(%n: index, %m: memref<1xi32>, %v: i32) {
  affine.for %i = 0 to %n {
    affine.store %v, %m[0] : memref<1xi32>
  }
  return
}

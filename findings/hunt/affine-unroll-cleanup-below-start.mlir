// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(affine-loop-unroll{unroll-factor=2}))"
// Fault: miscompile: result 0 is 2 in the source, and 4 in the target
// Title: Affine unrolling adds an iteration if the upper bound is below the lower
// Cause: The cleanup loop starts at the trip count rounded down to a multiple of the factor. If that count is negative, the start lies below both bounds, and the cleanup loop runs.
// Where: getCleanupLoopLowerBound, lib/Dialect/Affine/Utils/LoopUtils.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main does not show it
// Input: %x = 2
// Right: the source gives 2
// Wrong: the target gives 4
// Runner: on x = 2, the source prints 2 and the target 4.
// Guard: Start the cleanup loop no lower than the original loop.
// Upstream: no report found

func.func @f(%x: i32) -> i32 {
  %0 = affine.for %n = 0 to 1 iter_args(%s = %x) -> (i32) {
    %1 = affine.for %i = 1 to affine_map<(d0) -> (d0)>(%n) iter_args(%a = %s) -> (i32) {
      %p = arith.addi %a, %a : i32
      affine.yield %p : i32
    }
    affine.yield %1 : i32
  }
  return %0 : i32
}

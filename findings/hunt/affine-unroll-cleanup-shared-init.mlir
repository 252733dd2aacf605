// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(affine-loop-unroll{unroll-factor=2}))"
// Fault: miscompile: result 0 is 6 in the source, and 8 in the target
// Title: The cleanup loop of affine unrolling mixes up accumulators that start from one value
// Cause: Each initial value is replaced by the main loop's result wherever the cleanup loop has it as an operand. That also hits another accumulator, or a bound, with the same value.
// Where: generateCleanupLoopForUnroll, lib/Dialect/Affine/Utils/LoopUtils.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %x = 2, %y = 3
// Right: the source gives 6, 9
// Wrong: the target gives 8, 9
// Runner: on x = 2 and y = 3, the source prints 6 for result 0 and the target 8.
// Guard: Set the cleanup loop's initial operands by position.
// Upstream: no report found

func.func @f(%x: i32, %y: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %0:2 = affine.for %i = 0 to 3 iter_args(%a = %zero, %b = %zero) -> (i32, i32) {
    %p = arith.addi %a, %x : i32
    %q = arith.addi %b, %y : i32
    affine.yield %p, %q : i32, i32
  }
  return %0#0, %0#1 : i32, i32
}

// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(affine-loop-unroll{unroll-factor=2}))"
// Fault: miscompile: result 0 is 13 in the source, and 8 in the target
// Title: Affine unrolling yields a stale value if a loop yields one of its own arguments
// Cause: A yielded value is mapped to its copy only if an op of the body defines it. A block argument keeps the value that it had in the first copy, so a Fibonacci loop goes wrong.
// Where: generateUnrolledLoop, lib/Dialect/Affine/Utils/LoopUtils.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %x = 2, %y = 3
// Right: the source gives 13
// Wrong: the target gives 8
// Runner: on x = 2 and y = 3, the source prints 13 and the target 8.
// Guard: Look up every yielded value in the copy's mapping, and keep it only if it is not there.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/122177

func.func @f(%x: i32, %y: i32) -> i32 {
  %0:2 = affine.for %i = 0 to 4 iter_args(%a = %x, %b = %y) -> (i32, i32) {
    %sum = arith.addi %a, %b : i32
    affine.yield %b, %sum : i32, i32
  }
  return %0#0 : i32
}

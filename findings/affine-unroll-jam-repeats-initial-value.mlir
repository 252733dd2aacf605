// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(affine-loop-unroll-jam{unroll-jam-factor=2}))"
// Fault: miscompile: result 0 is 14 in the source, and 16 in the target
// Title: Unroll-and-jam counts the initial value of a sum once for each copy
// Cause: Each copy of the body gets an accumulator that starts from the loop's own initial value, and the accumulators are added at the end. That is right only if the initial value is the identity.
// Where: loopUnrollJamByFactor, lib/Dialect/Affine/Utils/LoopUtils.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %init = 2, %x = 3
// Right: the source gives 14
// Wrong: the target gives 16
// Guard: Start each further accumulator of a reduction from its identity.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/196554

func.func @sum(%init: i32, %x: i32) -> i32 {
  %0 = affine.for %i = 0 to 4 iter_args(%total = %init) -> (i32) {
    %next = arith.addi %total, %x : i32
    affine.yield %next : i32
  }
  return %0 : i32
}

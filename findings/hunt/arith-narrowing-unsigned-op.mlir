// RUN: mlir-opt %s --arith-int-range-narrowing=int-bitwidths-supported=8,32
// Fault: miscompile: result 0 is 1 in the source, and 3 in the target
// Title: Range narrowing gives an unsigned op operands that fit only with a sign
// Cause: An op is narrowed if its ranges fit the new width as signed numbers, even if it reads them without a sign. So `remui` takes a dividend of 2^64 - 1 for 2^32 - 1. Upstream's fix for the opposite case speaks of signed ops alone.
// Where: NarrowElementwise, lib/Dialect/Arith/Transforms/IntRangeOptimizations.cpp
// Likelihood: rare
// Needs: an unsigned op on a number whose top bit is set
// Compilers: 19 lacks the pass; 22 shows it; main lacks the pass
// Input: %x = -1
// Right: the source gives 1
// Wrong: the target gives 3
// Runner: on x = -1, the source prints 1 and the target 3.
// Guard: Narrow an unsigned division or remainder only if its ranges fit as unsigned numbers.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/189676

func.func @f(%x: i16) -> i64 {
  %c7 = arith.constant 7 : i64
  %0 = arith.extsi %x : i16 to i64
  %1 = arith.remui %0, %c7 : i64
  return %1 : i64
}

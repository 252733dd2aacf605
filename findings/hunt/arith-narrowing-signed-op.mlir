// RUN: mlir-opt %s --arith-int-range-narrowing=int-bitwidths-supported=8,32
// Fault: miscompile: result 0 is 0 in the source, and 4294967295 in the target
// Title: Range narrowing gives a signed op operands that fit only without a sign
// Cause: An op is narrowed if its ranges fit the new width as unsigned numbers, even if it reads a sign. So `remsi`, `floordivsi` and `minsi` take a large positive operand for a negative one.
// Where: NarrowElementwise, lib/Dialect/Arith/Transforms/IntRangeOptimizations.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 lacks the pass; 22 shows it; main lacks the pass
// Input: %arg0 = -1
// Right: the source gives 0
// Wrong: the target gives 4294967295
// Runner: the source prints 0 and the target 4294967295.
// Guard: Narrow a signed op only if its ranges fit as signed numbers.
// Upstream: https://github.com/llvm/llvm-project/pull/189676

func.func @f(%arg0: i32) -> index {
  %c3 = arith.constant 3 : index
  %0 = arith.index_castui %arg0 : i32 to index
  %1 = arith.remsi %0, %c3 : index
  return %1 : index
}

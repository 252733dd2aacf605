// RUN: mlir-opt %s --int-range-optimizations
// Fault: miscompile: result 0 is 12 in the source, and 0 in the target
// Title: Range analysis gives the result of `scf.parallel` no range, so a sum around it folds to its start
// Cause: For a loop, the analysis sets the ranges of the counters and returns, even if it was asked about results that no operand flows to. A reduction's result stays unset, and joining that with the initial value of an outer loop leaves that one value.
// Where: IntegerRangeAnalysis::visitNonControlFlowArguments, lib/Analysis/DataFlow/IntegerRangeAnalysis.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Input: %n = 2, %x = 3
// Right: the source gives 12
// Wrong: the target gives 0
// Runner: on n = 2 and x = 3, the source prints 12 and the target 0.
// Guard: Give the full range to each value that is neither forwarded nor a counter.
// Upstream: no report found

func.func @f(%n: index, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %zero) -> (i32) {
    %sum = scf.parallel (%j) = (%c0) to (%n) step (%c1) init (%acc) -> i32 {
      scf.reduce(%x : i32) {
      ^bb0(%a: i32, %b: i32):
        %s = arith.addi %a, %b : i32
        scf.reduce.return %s : i32
      }
    }
    scf.yield %sum : i32
  }
  return %r : i32
}

// RUN: mlir-opt %s --scf-for-loop-range-folding
// Fault: miscompile: result 0 is 127 in the source, and 0 in the target
// Title: Loop range folding moves an addition into bounds that then wrap
// Cause: An addi or muli of the counter moves into the loop's bounds unchecked, so a sum that wraps changes the trip count and a poison one is undefined.
// Where: ForLoopRangeFolding, lib/Dialect/SCF/Transforms/LoopRangeFolding.cpp
// Likelihood: rare
// Needs: a bound that overflows
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Right: the source gives 127
// Wrong: the target gives 0
// Runner: the source prints 127 and the target 0.
// Guard: Fold only if the new bounds and step cannot wrap, and the other operand is not poison.
// Upstream: no report found

func.func @f() -> i8 {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %c2 = arith.constant 2 : i8
  %offset = arith.constant 126 : i8
  %last = scf.for %i = %c0 to %c2 step %c1 iter_args(%previous = %c0) -> i8 : i8 {
    %shifted = arith.addi %i, %offset : i8
    scf.yield %shifted : i8
  }
  return %last : i8
}

// RUN: mlir-opt %s --scf-for-loop-peeling=peel-front=true
// Fault: miscompile: result 0 is 0 in the source, and 1 in the target
// Title: Peeling the first iteration runs it even if the loop has none
// Cause: The peeled first iteration always runs, even if a loop with a dynamic bound has no iterations.
// Where: peelForLoopFirstIteration, lib/Dialect/SCF/Transforms/LoopSpecialization.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Input: %n = 0
// Right: the source gives 0
// Wrong: the target gives 1
// Runner: on n = 0, the source prints 0 and the target 1.
// Guard: Bound the peeled loop by the lesser of `lb + step` and `ub`.
// Upstream: https://github.com/llvm/llvm-project/issues/223232

func.func @f(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %trips = scf.for %i = %c0 to %n step %c2 iter_args(%count = %c0) -> index {
    %next = arith.addi %count, %c1 : index
    scf.yield %next : index
  }
  return %trips : index
}

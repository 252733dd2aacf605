// RUN: mlir-opt %s --scf-for-loop-peeling=peel-front=true
// Fault: The peeled first iteration always runs, even if a loop with a dynamic bound has no iterations.
// Where: peelForLoopFirstIteration, lib/Dialect/SCF/Transforms/LoopSpecialization.cpp
// Runner: on n = 0, the source prints 0 and the target 1.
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

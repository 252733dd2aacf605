// RUN: mlir-opt %s --remove-dead-values | mlir-opt
// Fault: crash: the compiler crashes: SIGSEGV
// Title: Dead value removal erases the operand of `scf.reduce` inside another loop
// Cause: The operand is live if a result of its `scf.parallel` is, but the analysis reads that once and does not ask to be told of a change. Inside an outer loop, the result may be found live only after that.
// Where: LivenessAnalysis::visitBranchOperand, lib/Analysis/DataFlow/LivenessAnalysis.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 22 shows it; main lacks the pass
// Right: the compiler finishes, and its output is valid
// Wrong: `scf.reduce` is left with a null operand, on which the verifier crashes
// Guard: Make the terminator depend on the liveness of its parent's results, so that it is visited again.
// Upstream: no report found

func.func @f(%n: index, %z: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%p = %z, %q = %z) -> (i32, i32) {
    %sum = scf.parallel (%j) = (%c0) to (%n) step (%c1) init (%z) -> i32 {
      %y = arith.index_cast %j : index to i32
      scf.reduce(%y : i32) {
      ^bb0(%a: i32, %b: i32):
        %s = arith.addi %a, %b : i32
        scf.reduce.return %s : i32
      }
    }
    %t = arith.addi %p, %q : i32
    scf.yield %t, %sum : i32, i32
  }
  return %r#0 : i32
}

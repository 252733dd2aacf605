// RUN: mlir-opt %s --scf-for-loop-peeling
// Fault: invalid-ir: the pass builds invalid IR: 'affine.apply' op operand #0 must be variadic of index, but got 'i32'
// Title: Peeling a loop over integers builds an invalid `affine.apply`
// Cause: The split bound is computed by `affine.apply`, which takes only `index`, whatever the type of the loop's bounds.
// Where: peelForLoop, lib/Dialect/SCF/Transforms/LoopSpecialization.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: 'affine.apply' op operand #0 must be variadic of index, but got 'i32'
// Guard: Peel only loops over `index`, or cast the bounds first.
// Upstream: https://github.com/llvm/llvm-project/issues/216631

func.func @f(%n: i32, %init: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c4 = arith.constant 4 : i32
  %0 = scf.for %i = %c0 to %n step %c4 iter_args(%a = %init) -> (i32) : i32 {
    %sum = arith.addi %a, %i : i32
    scf.yield %sum : i32
  }
  return %0 : i32
}

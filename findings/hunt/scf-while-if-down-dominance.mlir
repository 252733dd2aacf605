// RUN: mlir-opt %s --canonicalize
// Fault: invalid-ir: the pass builds invalid IR: operand #0 does not dominate this use
// Title: Moving an `scf.if` into the body of `scf.while` uses a value of the other region
// Cause: If the `then` branch yields a value of the `before` region, that value replaces the argument of the `after` region, where it is not in scope. The pattern is new in release 22.
// Where: WhileMoveIfDown, lib/Dialect/SCF/IR/SCF.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 does not show it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: operand #0 does not dominate this use
// Guard: Pass such a value through `scf.condition`, and use the new argument in all of the `after` region.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/169892, https://github.com/llvm/llvm-project/issues/219456

func.func @f(%init: i32, %n: i32, %m: memref<i32>) -> i32 {
  %0 = scf.while (%a = %init) : (i32) -> i32 {
    %c = arith.cmpi slt, %a, %n : i32
    %1 = scf.if %c -> (i32) {
      memref.store %a, %m[] : memref<i32>
      scf.yield %a : i32
    } else {
      scf.yield %n : i32
    }
    scf.condition(%c) %1 : i32
  } do {
  ^bb0(%b: i32):
    %one = arith.constant 1 : i32
    %next = arith.addi %b, %one : i32
    scf.yield %next : i32
  }
  return %0 : i32
}

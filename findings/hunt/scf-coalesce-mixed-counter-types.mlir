// RUN: mlir-opt %s --affine-loop-coalescing
// Fault: invalid-ir: the pass builds invalid IR: 'affine.apply' op operand #0 must be variadic of index, but got 'i32'
// Title: Coalescing loops whose counters differ in type builds invalid IR
// Cause: The trip counts are multiplied with no check that they have one type.
// Where: coalesceLoops, lib/Dialect/SCF/Utils/Utils.cpp
// Likelihood: rare
// Needs: nested loops whose counters differ in type
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: 'affine.apply' op operand #0 must be variadic of index, but got 'i32'
// Guard: Coalesce only loops whose counters have the same type.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/issues/216631

func.func @f(%lb: index, %ub: index, %step: index, %lb32: i32, %ub32: i32, %step32: i32) {
  scf.for %i = %lb to %ub step %step {
    scf.for %j = %lb32 to %ub32 step %step32 : i32 {
    }
  }
  return
}

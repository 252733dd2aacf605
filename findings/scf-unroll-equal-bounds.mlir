// RUN: mlir-opt %s --test-loop-unrolling=unroll-factor=2
// Fault: crash: the compiler crashes: SIGABRT
// Title: Loop unrolling aborts if both bounds are one value that is not constant
// Cause: Unrolling aborts on a loop whose two bounds are the same value that is not a constant.
// Where: loopUnrollByFactor, lib/Dialect/SCF/Utils/Utils.cpp
// Likelihood: rare
// Needs: a loop whose bounds are one value
// Compilers: 19 does not show it; 22 shows it; main lacks the pass
// Right: the loop is left alone, or removed
// Wrong: the compiler crashes: SIGABRT
// Guard: Return early on a trip count of 0, before the bounds are read as constants.
// Upstream: https://github.com/llvm/llvm-project/issues/203858

func.func @f(%a: index, %m: memref<index>) {
  %c1 = arith.constant 1 : index
  scf.for %i = %a to %a step %c1 {
    memref.store %i, %m[] : memref<index>
  }
  return
}

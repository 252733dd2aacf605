// RUN: mlir-opt %s --test-loop-unrolling=unroll-factor=2
// Fault: Unrolling aborts on a loop whose two bounds are the same value that is not a constant.
// Where: loopUnrollByFactor, lib/Dialect/SCF/Utils/Utils.cpp
// Runner: none, since the compiler crashes.
// Upstream: https://github.com/llvm/llvm-project/issues/203858

func.func @f(%a: index, %m: memref<index>) {
  %c1 = arith.constant 1 : index
  scf.for %i = %a to %a step %c1 {
    memref.store %i, %m[] : memref<index>
  }
  return
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.mulsi-extended-one (MulSIExtendedRHSOne)
// Without guard: not-index
// Fault: invalid-ir: arith.extsi needs its result to be scalar or vector or tensor of signless integer; got index
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main
// Upstream: https://github.com/llvm/llvm-project/pull/85973

// CHECK-LABEL: func.func @arith_mulsi_extended_one
// CHECK: return
func.func @arith_mulsi_extended_one(%x: index) -> (index, index) {
  %c1 = arith.constant 1 : index
  %0, %1 = arith.mulsi_extended %x, %c1 : index
  return %0, %1 : index, index
}

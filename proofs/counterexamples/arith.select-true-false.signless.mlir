// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.select-true-false (SelectOp::fold)
// Without guard: signless
// Fault: invalid-ir: a replacement must have the type of the result; got i1 for si1
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19
// Upstream: https://github.com/llvm/llvm-project/pull/117555

// CHECK-LABEL: func.func @arith_select_true_false
// CHECK: return
func.func @arith_select_true_false(%x: i1) -> si1 {
  %c-1 = "emitc.constant"() <{value = -1 : si1}> : () -> si1
  %c0 = "emitc.constant"() <{value = 0 : si1}> : () -> si1
  %0 = arith.select %x, %c-1, %c0 : si1
  return %0 : si1
}

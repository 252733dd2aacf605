// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.addui-extended-constants (AddUIExtendedOp::fold)
// Without guard: no-sparse-index
// Fault: crash: the zero of a sparse constant needs an integer type, which index is not; got tensor<2xindex>
// Needs: sparse
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_addui_extended_constants
// CHECK: return
func.func @arith_addui_extended_constants() -> (tensor<2xindex>, tensor<2xi1>) {
  %cst = arith.constant sparse<[[1]], [2]> : tensor<2xindex>
  %cst_0 = arith.constant dense<2> : tensor<2xindex>
  %0, %1 = arith.addui_extended %cst, %cst_0 : tensor<2xindex>, tensor<2xi1>
  return %0, %1 : tensor<2xindex>, tensor<2xi1>
}

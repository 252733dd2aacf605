// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.maxui-constants (MaxUIOp::fold)
// Without guard: no-sparse-index
// Fault: crash: the zero of a sparse constant needs an integer type, which index is not; got tensor<2xindex>
// Needs: sparse
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_maxui_constants
// CHECK: return
func.func @arith_maxui_constants() -> tensor<2xindex> {
  %cst = arith.constant sparse<[[1]], [2]> : tensor<2xindex>
  %cst_0 = arith.constant dense<2> : tensor<2xindex>
  %0 = arith.maxui %cst, %cst_0 : tensor<2xindex>
  return %0 : tensor<2xindex>
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.collapse-constant (foldReshapeOp)
// Without guard: no-strings
// Fault: crash: DenseElementsAttr::reshape needs numbers, not strings; got tensor<1x2x!llvm.ptr<8>>
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_collapse_constant
// CHECK: return
func.func @tensor_collapse_constant() -> tensor<2x!llvm.ptr<8>> {
  %cst = arith.constant dense<"v2"> : tensor<1x2x!llvm.ptr<8>>
  %0 = tensor.collapse_shape %cst [[0, 1]] : tensor<1x2x!llvm.ptr<8>> into tensor<2x!llvm.ptr<8>>
  return %0 : tensor<2x!llvm.ptr<8>>
}

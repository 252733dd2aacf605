// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.expand-constant (foldReshapeOp)
// Without guard: static-shape
// Fault: crash: DenseElementsAttr::reshape needs a static shape; got tensor<?xi8>
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/183785

// CHECK-LABEL: func.func @tensor_expand_constant
// CHECK: return
func.func @tensor_expand_constant(%x: index) -> tensor<?xi8> {
  %cst = arith.constant dense<2> : tensor<i8>
  %0 = tensor.expand_shape %cst [] output_shape [%x] : tensor<i8> into tensor<?xi8>
  return %0 : tensor<?xi8>
}

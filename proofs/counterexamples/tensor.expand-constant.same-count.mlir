// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.expand-constant (foldReshapeOp)
// Without guard: same-count
// Fault: crash: DenseElementsAttr::reshape needs as many elements; got tensor<i8> and tensor<2xi8>
// Latent: a build without assertions may survive this
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/179077

// CHECK-LABEL: func.func @tensor_expand_constant
// CHECK: return
func.func @tensor_expand_constant() -> tensor<2xi8> {
  %cst = arith.constant dense<2> : tensor<i8>
  %0 = tensor.expand_shape %cst [] output_shape [2] : tensor<i8> into tensor<2xi8>
  return %0 : tensor<2xi8>
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.collapse-constant (foldReshapeOp)
// Without guard: same-count
// Fault: crash: DenseElementsAttr::reshape needs as many elements; got tensor<2xi8> and tensor<i8>
// Latent: a build without assertions may survive this
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/179077

// CHECK-LABEL: func.func @tensor_collapse_constant
// CHECK: return
func.func @tensor_collapse_constant() -> tensor<i8> {
  %cst = arith.constant dense<2> : tensor<2xi8>
  %0 = tensor.collapse_shape %cst [] : tensor<2xi8> into tensor<i8>
  return %0 : tensor<i8>
}

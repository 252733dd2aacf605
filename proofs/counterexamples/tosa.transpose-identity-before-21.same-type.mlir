// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.transpose-identity-before-21 (tosa::TransposeOp::fold)
// Without guard: same-type
// Fault: invalid-ir: a replacement must have the type of the result; got tensor<2xi8> for tensor<?xi8>
// Releases with the rule: 19, 20
// Releases with the fault: 20
// Upstream: https://github.com/llvm/llvm-project/pull/188188

// CHECK-LABEL: func.func @tosa_transpose_identity_before_21
// CHECK: return
func.func @tosa_transpose_identity_before_21(%x: tensor<2xi8>) -> tensor<?xi8> {
  %0 = arith.constant dense<0> : tensor<1xi32>
  %1 = tosa.transpose %x, %0 : (tensor<2xi8>, tensor<1xi32>) -> tensor<?xi8>
  return %1 : tensor<?xi8>
}

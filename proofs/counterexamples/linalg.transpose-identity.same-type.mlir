// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.transpose-identity (TransposeOp::fold)
// Without guard: same-type
// Fault: invalid-ir: a replacement must have the type of the result; got tensor<2xi8> for tensor<2xi8, "encoding1">
// Needs: encoding
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @linalg_transpose_identity
// CHECK: return
func.func @linalg_transpose_identity(%x: tensor<2xi8>, %y: tensor<2xi8, "encoding1">) -> tensor<2xi8, "encoding1"> {
  %0 = linalg.transpose ins(%x : tensor<2xi8>) outs(%y : tensor<2xi8, "encoding1">) permutation = [0]
  return %0 : tensor<2xi8, "encoding1">
}

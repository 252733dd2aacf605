// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.transpose-identity (tosa::TransposeOp::fold)
// Without guard: same-type
// Fault: invalid-ir: a replacement must have the type of the result; got tensor<2xi8> for tensor<?xi8>
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/188188

// CHECK-LABEL: func.func @tosa_transpose_identity
// CHECK: return
func.func @tosa_transpose_identity(%x: tensor<2xi8>) -> tensor<?xi8> {
  %0 = "tosa.transpose"(%x) <{perms = array<i32: 0>}> : (tensor<2xi8>) -> (tensor<?xi8>)
  return %0 : tensor<?xi8>
}

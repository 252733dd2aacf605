// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.cast-empty (FoldEmptyTensorWithCastOp)
// Without guard: no-encoding
// Fault: invalid-ir: a replacement must have the type of the result; got tensor<2xi8> for tensor<2xi8, "encoding1">
// Needs: encoding
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/187963

// CHECK-LABEL: func.func @tensor_cast_empty
// CHECK: return
func.func @tensor_cast_empty(%x: index) -> tensor<2xi8, "encoding1"> {
  %0 = tensor.empty(%x) : tensor<?xi8, "encoding1">
  %1 = tensor.cast %0 : tensor<?xi8, "encoding1"> to tensor<2xi8, "encoding1">
  return %1 : tensor<2xi8, "encoding1">
}

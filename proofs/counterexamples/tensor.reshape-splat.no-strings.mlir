// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.reshape-splat (ReshapeOp::fold)
// Without guard: no-strings
// Fault: crash: resizeSplat needs numbers, not strings; got tensor<2x1x!llvm.ptr<8>>
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_reshape_splat
// CHECK: return
func.func @tensor_reshape_splat(%x: tensor<1xi8>) -> tensor<2x!llvm.ptr<8>> {
  %cst = arith.constant dense<"v2"> : tensor<2x1x!llvm.ptr<8>>
  %0 = tensor.reshape %cst(%x) : (tensor<2x1x!llvm.ptr<8>>, tensor<1xi8>) -> tensor<2x!llvm.ptr<8>>
  return %0 : tensor<2x!llvm.ptr<8>>
}

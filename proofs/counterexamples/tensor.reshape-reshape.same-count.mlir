// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.reshape-reshape (ReshapeOp::fold)
// Without guard: same-count
// Fault: invalid-ir: tensor.reshape needs to keep the number of elements; got tensor<3xi8> to tensor<2xi8>
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_reshape_reshape
// CHECK: return
func.func @tensor_reshape_reshape(%x: tensor<3xi8>, %y: tensor<1xi8>, %z: tensor<1xi8>) -> tensor<2xi8> {
  %0 = tensor.reshape %x(%y) : (tensor<3xi8>, tensor<1xi8>) -> tensor<?xi8>
  %1 = tensor.reshape %0(%z) : (tensor<?xi8>, tensor<1xi8>) -> tensor<2xi8>
  return %1 : tensor<2xi8>
}

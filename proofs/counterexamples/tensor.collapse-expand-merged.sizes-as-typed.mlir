// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.collapse-expand-merged (ComposeCollapseOfExpandOp)
// Without guard: sizes-as-typed
// Fault: invalid-ir: tensor.expand_shape needs output sizes that match its type; got tensor<?xi8>
// Releases with the rule: 21, 22, main
// Releases with the fault: main

// CHECK-LABEL: func.func @tensor_collapse_expand_merged
// CHECK: return
func.func @tensor_collapse_expand_merged(%x: tensor<i8>) -> tensor<?xi8> {
  %c1 = arith.constant 1 : index
  %0 = tensor.expand_shape %x [] output_shape [1, %c1] : tensor<i8> into tensor<1x?xi8>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<1x?xi8> into tensor<?xi8>
  return %1 : tensor<?xi8>
}

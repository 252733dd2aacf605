// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.collapse-expand-merged (ComposeCollapseOfExpandOp)
// Without guard: no-dynamic-marker
// Fault: invalid-ir: tensor.expand_shape needs an operand for each entry that is marked as dynamic
// Needs: undefined-source
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @tensor_collapse_expand_merged
// CHECK: return
func.func @tensor_collapse_expand_merged(%x: tensor<i8>) -> tensor<?xi8> {
  %c-4294967296 = arith.constant -4294967296 : index
  %0 = tensor.expand_shape %x [] output_shape [2147483648, %c-4294967296] : tensor<i8> into tensor<2147483648x?xi8>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<2147483648x?xi8> into tensor<?xi8>
  return %1 : tensor<?xi8>
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.collapse-cast (FoldCollapseOfCastOp)
// Without guard: one-element
// Fault: invalid-ir: tensor.collapse_shape needs to keep the number of elements; got tensor<2xi8> into tensor<i8>
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: main

// CHECK-LABEL: func.func @tensor_collapse_cast
// CHECK: return
func.func @tensor_collapse_cast(%x: tensor<2xi8>) -> tensor<i8> {
  %0 = tensor.cast %x : tensor<2xi8> to tensor<?xi8>
  %1 = tensor.collapse_shape %0 [] : tensor<?xi8> into tensor<i8>
  return %1 : tensor<i8>
}

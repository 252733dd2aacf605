// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.expand-splat (FoldReshapeWithSplat)
// Without guard: static-result
// Fault: invalid-ir: tensor.splat needs an operand for each dynamic size; got tensor<?xi8>
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_expand_splat
// CHECK: return
func.func @tensor_expand_splat(%x: i8, %y: index) -> tensor<?xi8> {
  %0 = tensor.splat %x : tensor<i8>
  %1 = tensor.expand_shape %0 [] output_shape [%y] : tensor<i8> into tensor<?xi8>
  return %1 : tensor<?xi8>
}

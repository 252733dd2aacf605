// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.pad-zero (FoldStaticZeroPadding)
// Without guard: same-element-type
// Fault: invalid-ir: tensor.cast needs one element type; got tensor<2xi8>, tensor<2xi32>
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_pad_zero
// CHECK: return
func.func @tensor_pad_zero(%x: tensor<2xi32>, %y: i8) -> tensor<2xi8> {
  %1 = tensor.pad %x low[0] high[0] {
  ^bb0(%i0: index):
    tensor.yield %y : i8
  } : tensor<2xi32> to tensor<2xi8>
  return %1 : tensor<2xi8>
}

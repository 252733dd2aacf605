// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.pad-zero (FoldStaticZeroPadding)
// Without guard: sizes-agree
// Fault: invalid-ir: tensor.cast needs compatible tensor types; got tensor<2x3xi8> to tensor<2x2xi8>
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_pad_zero
// CHECK: return
func.func @tensor_pad_zero(%x: tensor<2x3xi8>, %y: i8) -> tensor<2x2xi8> {
  %c0 = arith.constant 0 : index
  %2 = tensor.pad %x low[0, %c0] high[0, 0] {
  ^bb0(%i0: index, %i1: index):
    tensor.yield %y : i8
  } : tensor<2x3xi8> to tensor<2x2xi8>
  return %2 : tensor<2x2xi8>
}

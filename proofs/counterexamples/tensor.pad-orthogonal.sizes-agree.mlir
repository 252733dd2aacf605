// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.pad-orthogonal (FoldOrthogonalPaddings)
// Without guard: sizes-agree
// Fault: invalid-ir: tensor.pad needs a result of the padded sizes; got tensor<1x2xi8> to tensor<2x2xi8>
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_pad_orthogonal
// CHECK: return
func.func @tensor_pad_orthogonal(%x: tensor<2x3xi8>) -> tensor<2x2xi8> {
  %0 = tensor.extract_slice %x[0, 0] [2, 2] [1, 1] : tensor<2x3xi8> to tensor<2x2xi8>
  %c2 = arith.constant 2 : i8
  %3 = tensor.pad %0 low[0, 0] high[0, 1] {
  ^bb0(%i1: index, %i2: index):
    tensor.yield %c2 : i8
  } : tensor<2x2xi8> to tensor<2x3xi8>
  %c3 = arith.constant 3 : index
  %4 = tensor.extract_slice %3[0, 0] [1, %c3] [1, 1] : tensor<2x3xi8> to tensor<1x?xi8>
  %c2_0 = arith.constant 2 : i8
  %7 = tensor.pad %4 low[0, 0] high[1, 0] {
  ^bb0(%i5: index, %i6: index):
    tensor.yield %c2_0 : i8
  } : tensor<1x?xi8> to tensor<2x2xi8>
  return %7 : tensor<2x2xi8>
}

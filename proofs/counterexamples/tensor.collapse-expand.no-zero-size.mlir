// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.collapse-expand (foldReshapeOp)
// Without guard: no-zero-size
// Fault: miscompile: the target must have the source's shape
// Needs: empty
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main
// %x = a tensor of shape 0x2
// %y = 2
// the source gives a tensor of shape 0x4
// the target gives a tensor of shape 0x2

// CHECK-LABEL: func.func @tensor_collapse_expand
// CHECK-NOT: return %arg0 : tensor<0x?xi8>
// CHECK: {{^}}  }
func.func @tensor_collapse_expand(%x: tensor<0x?xi8>, %y: index) -> tensor<0x?xi8> {
  %0 = tensor.expand_shape %x [[0, 1], [2]] output_shape [0, 2, %y] : tensor<0x?xi8> into tensor<0x2x?xi8>
  %1 = tensor.collapse_shape %0 [[0], [1, 2]] : tensor<0x2x?xi8> into tensor<0x?xi8>
  return %1 : tensor<0x?xi8>
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.expand-collapse-merged (ComposeExpandOfCollapseOp)
// Without guard: no-zero-size
// Fault: miscompile: the target must have the source's shape
// Needs: empty
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main
// %x = a tensor of shape 0x1x2
// %y = 3
// the source gives a tensor of shape 0x3
// the target gives a tensor of shape 0x2

// CHECK-LABEL: func.func @tensor_expand_collapse_merged
// CHECK-NOT: tensor.collapse_shape %arg0 {{\[\[}}0], [1, 2]] : tensor<0x1x?xi8> into tensor<0x?xi8>{{[[:space:]]+(%[^=]*= )?}}return %{{[^ ,)]+}} : tensor<0x?xi8>
// CHECK: {{^}}  }
func.func @tensor_expand_collapse_merged(%x: tensor<0x1x?xi8>, %y: index) -> tensor<0x?xi8> {
  %0 = tensor.collapse_shape %x [[0, 1, 2]] : tensor<0x1x?xi8> into tensor<?xi8>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [0, %y] : tensor<?xi8> into tensor<0x?xi8>
  return %1 : tensor<0x?xi8>
}

// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.insert-pad-into-fill (FoldInsertPadIntoFill)
// Without guard: ascending-slices
// Fault: miscompile: the target must equal the source; got 3 for 2
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main
// %x = a tensor of shape 2x0
// %y = 2
// %z = [[2, 3], [2, 2]]
// %w = [[2, 2], [2, 2]]
// the source gives [[2, 2], [2, 2]]
// the target gives [[3, 2], [2, 2]]
// they first differ at [0, 0]: the source has 2 from %y, and the target 3 from %z[0, 1]

// CHECK-LABEL: func.func @linalg_insert_pad_into_fill
// CHECK-NOT: tensor.insert_slice %arg0 into %{{[^ ,)]+}}[0, 0] [2, 0] [1, 1] : tensor<2x0xi8> into tensor<2x2xi8>{{[[:space:]]+(%[^=]*= )?}}return %{{[^ ,)]+}} : tensor<2x2xi8>
// CHECK: {{^}}  }
func.func @linalg_insert_pad_into_fill(%x: tensor<2x0xi8>, %y: i8, %z: tensor<2x2xi8>, %w: tensor<2x2xi8>) -> tensor<2x2xi8> {
  %2 = tensor.pad %x low[0, 0] high[0, 1] {
  ^bb0(%i0: index, %i1: index):
    tensor.yield %y : i8
  } : tensor<2x0xi8> to tensor<2x1xi8>
  %3 = linalg.fill ins(%y : i8) outs(%w : tensor<2x2xi8>) -> tensor<2x2xi8>
  %4 = tensor.insert_slice %z into %3[0, 1] [2, 2] [1, -1] : tensor<2x2xi8> into tensor<2x2xi8>
  %5 = tensor.insert_slice %2 into %4[0, 0] [2, 1] [1, 1] : tensor<2x1xi8> into tensor<2x2xi8>
  return %5 : tensor<2x2xi8>
}

// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.insert-pad-into-fill (FoldInsertPadIntoFill)
// Without guard: ascending-slices
// Fault: miscompile: the target must equal the source; got 3 for 2
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main
// %x = [2]
// %y = 2
// %z = [2, 3]
// %w = [2, 2, 2]
// the source gives [2, 2, 2]
// the target gives [2, 3, 2]
// they first differ at [1]: the source has 2 from %y, and the target 3 from %z[1]

// CHECK-LABEL: func.func @linalg_insert_pad_into_fill
// CHECK-NOT: tensor.insert_slice %arg0 into %{{[^ ,)]+}}[0] [1] [1] : tensor<1xi8> into tensor<3xi8>{{[[:space:]]+(%[^=]*= )?}}return %{{[^ ,)]+}} : tensor<3xi8>
// CHECK: {{^}}  }
func.func @linalg_insert_pad_into_fill(%x: tensor<1xi8>, %y: i8, %z: tensor<2xi8>, %w: tensor<3xi8>) -> tensor<3xi8> {
  %1 = tensor.pad %x low[0] high[1] {
  ^bb0(%i0: index):
    tensor.yield %y : i8
  } : tensor<1xi8> to tensor<2xi8>
  %2 = linalg.fill ins(%y : i8) outs(%w : tensor<3xi8>) -> tensor<3xi8>
  %3 = tensor.insert_slice %z into %2[2] [2] [-1] : tensor<2xi8> into tensor<3xi8>
  %4 = tensor.insert_slice %1 into %3[0] [2] [1] : tensor<2xi8> into tensor<3xi8>
  return %4 : tensor<3xi8>
}

// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.insert-pad-into-fill (FoldInsertPadIntoFill)
// Without guard: unit-strides
// Fault: miscompile: the target must be defined; got tensor.insert_slice is out of bounds
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main
// %x = [2]
// %y = 1
// %z = 0
// %w = 2
// %v4 = [2, 2, 2]
// %v5 = -2
// the source gives [2, 2, 2]
// the target is undefined: tensor.insert_slice is out of bounds

// CHECK-LABEL: func.func @linalg_insert_pad_into_fill
// CHECK-NOT: affine.apply #map{{[0-9]*}}()[%arg1]{{[[:space:]]+(%[^=]*= )?}}tensor.insert_slice %arg0 into %{{[^ ,)]+}}[%{{[^ ,)]+}}] [1] [%arg5] : tensor<1xi8> into tensor<3xi8>{{[[:space:]]+(%[^=]*= )?}}return %{{[^ ,)]+}} : tensor<3xi8>
// CHECK: {{^}}  }
func.func @linalg_insert_pad_into_fill(%x: tensor<1xi8>, %y: index, %z: index, %w: i8, %v4: tensor<3xi8>, %v5: index) -> tensor<3xi8> {
  %1 = tensor.pad %x low[%y] high[%z] {
  ^bb0(%i0: index):
    tensor.yield %w : i8
  } : tensor<1xi8> to tensor<2xi8>
  %2 = linalg.fill ins(%w : i8) outs(%v4 : tensor<3xi8>) -> tensor<3xi8>
  %3 = tensor.insert_slice %1 into %2[2] [2] [%v5] : tensor<2xi8> into tensor<3xi8>
  return %3 : tensor<3xi8>
}

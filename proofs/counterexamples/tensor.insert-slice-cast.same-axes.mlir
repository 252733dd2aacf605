// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.insert-slice-cast (InsertSliceOpCastFolder)
// Without guard: same-axes
// Fault: miscompile: the target must be defined; got tensor.insert_slice is out of bounds
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main
// %x = [[[2], [2]]]
// %y = [[[[2, 2], [2, 2]], [[2, 2], [2, 2]]], [[[2, 2], [2, 2]], [[2, 2], [2, 2]]]]
// %z = 1
// %w = 2
// %v4 = 2
// the source gives [[[[2, 2], [2, 2]], [[2, 2], [2, 2]]], [[[2, 2], [2, 2]], [[2, 2], [2, 2]]]]
// the target is undefined: tensor.insert_slice is out of bounds

// CHECK-LABEL: func.func @tensor_insert_slice_cast
// CHECK-NOT: tensor.insert_slice %arg0 into %arg1[0, 0, 0, 0] [1, 2, 1, 1] [1, %arg4, 1, 1] : tensor<1x2x1xi8> into tensor<2x2x2x2xi8>{{[[:space:]]+(%[^=]*= )?}}return %{{[^ ,)]+}} : tensor<2x2x2x2xi8>
// CHECK: {{^}}  }
func.func @tensor_insert_slice_cast(%x: tensor<1x2x1xi8>, %y: tensor<2x2x2x2xi8>, %z: index, %w: index, %v4: index) -> tensor<2x2x2x2xi8> {
  %0 = tensor.cast %x : tensor<1x2x1xi8> to tensor<?x?x1xi8>
  %1 = tensor.insert_slice %0 into %y[0, 0, 0, 0] [1, %z, %w, 1] [1, %v4, 1, 1] : tensor<?x?x1xi8> into tensor<2x2x2x2xi8>
  return %1 : tensor<2x2x2x2xi8>
}

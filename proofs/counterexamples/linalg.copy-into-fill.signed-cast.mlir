// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.copy-into-fill (FoldFillWithCopy (2))
// Without guard: signed-cast
// Fault: miscompile: the target must equal the source; got -2 for 254
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main
// %x = -2
// %y = 2
// %z = [2, 2]
// the source gives [254, 254]
// the target gives [-2, -2]
// they first differ at [0]: the source has 254, and the target -2

// CHECK-LABEL: func.func @linalg_copy_into_fill
// CHECK-NOT: linalg.copy ins(%arg0 : i8) outs(%arg2 : tensor<2xi32>) -> tensor<2xi32>{{[[:space:]]+(%[^=]*= )?}}return %{{[^ ,)]+}} : tensor<2xi32>
// CHECK: {{^}}  }
func.func @linalg_copy_into_fill(%x: i8, %y: i32, %z: tensor<2xi32>) -> tensor<2xi32> {
  %0 = linalg.fill ins(%y : i32) outs(%z : tensor<2xi32>) -> tensor<2xi32>
  %1 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%x : i8) outs(%0 : tensor<2xi32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}

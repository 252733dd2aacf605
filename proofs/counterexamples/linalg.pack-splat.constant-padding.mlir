// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.pack-splat (PackOp::fold)
// Without guard: constant-padding
// Fault: miscompile: the target must equal the source; got 2 for 3
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main
// %x = [[2, 2], [2, 2]]
// %y = 3
// the source gives [[2, 2], [2, 3]]
// the target gives [[2, 2], [2, 2]]
// they first differ at [1, 1]: the source has 3 from %y, and the target 2 from %cst_0[1, 1]

// CHECK-LABEL: func.func @linalg_pack_splat
// CHECK-NOT: arith.constant dense<2> : tensor<2x2xi8>{{[[:space:]]+(%[^=]*= )?}}return
// CHECK: {{^}}  }
func.func @linalg_pack_splat(%x: tensor<2x2xi8>, %y: i8) -> tensor<2x2xi8> {
  %cst = arith.constant dense<2> : tensor<3xi8>
  %0 = linalg.pack %cst padding_value(%y : i8) inner_dims_pos = [0] inner_tiles = [2] into %x : tensor<3xi8> -> tensor<2x2xi8>
  return %0 : tensor<2x2xi8>
}

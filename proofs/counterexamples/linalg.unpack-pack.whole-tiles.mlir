// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.unpack-pack (UnPackOp::canonicalize (1))
// Without guard: whole-tiles
// Fault: miscompile: the target must have the source's shape
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main
// %x = [2, 2]
// %y = [[2, 2]]
// %z = [2]
// the source gives [2]
// the target gives [2, 2]

// CHECK-LABEL: func.func @linalg_unpack_pack
// CHECK-NOT: return %arg0 : tensor<?xi8>
// CHECK: {{^}}  }
func.func @linalg_unpack_pack(%x: tensor<?xi8>, %y: tensor<1x2xi8>, %z: tensor<?xi8>) -> tensor<?xi8> {
  %0 = linalg.pack %x inner_dims_pos = [0] inner_tiles = [2] into %y : tensor<?xi8> -> tensor<1x2xi8>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [2] into %z : tensor<1x2xi8> -> tensor<?xi8>
  return %1 : tensor<?xi8>
}

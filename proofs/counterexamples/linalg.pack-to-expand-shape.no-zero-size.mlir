// RUN: mlir-opt %s --test-linalg-transform-patterns=test-simplify-pack-unpack-patterns | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.pack-to-expand-shape (SimplifyPackToExpandShape)
// Without guard: no-zero-size
// Fault: miscompile: the target must be defined; got a divisor is zero or poison, or the quotient may overflow
// Needs: empty
// Releases with the rule: 22
// Releases with the fault: 22
// %x = a tensor of shape 0
// %y = a tensor of shape 0x2
// %z = 2
// the source gives a tensor of shape 0x2
// the target is undefined: a divisor is zero or poison, or the quotient may overflow

// CHECK-LABEL: func.func @linalg_pack_to_expand_shape
// CHECK-NOT: tensor.dim %arg0, %{{[^ ,)]+}} : tensor<?xi8>{{[[:space:]]+(%[^=]*= )?}}arith.divsi %{{[^ ,)]+}}, %{{[^ ,)]+}} : index{{[[:space:]]+(%[^=]*= )?}}tensor.expand_shape %arg0 {{\[\[}}0, 1]] output_shape [0, %{{[^ ,)]+}}] : tensor<?xi8> into tensor<0x?xi8>{{[[:space:]]+(%[^=]*= )?}}return %{{[^ ,)]+}} : tensor<0x?xi8>
// CHECK: {{^}}  }
func.func @linalg_pack_to_expand_shape(%x: tensor<?xi8>, %y: tensor<0x?xi8>, %z: index) -> tensor<0x?xi8> {
  %0 = linalg.pack %x inner_dims_pos = [0] inner_tiles = [%z] into %y : tensor<?xi8> -> tensor<0x?xi8>
  return %0 : tensor<0x?xi8>
}

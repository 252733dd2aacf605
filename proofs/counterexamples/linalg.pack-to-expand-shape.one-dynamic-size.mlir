// RUN: mlir-opt %s --test-linalg-transform-patterns=test-simplify-pack-unpack-patterns | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.pack-to-expand-shape (SimplifyPackToExpandShape)
// Without guard: one-dynamic-size
// Fault: invalid-ir: tensor.expand_shape needs an output size for each axis
// Releases with the rule: 22
// Releases with the fault: 22

// CHECK-LABEL: func.func @linalg_pack_to_expand_shape
// CHECK: return
func.func @linalg_pack_to_expand_shape(%x: tensor<?xi8>, %y: tensor<?x?xi8>, %z: index) -> tensor<?x?xi8> {
  %0 = linalg.pack %x inner_dims_pos = [0] inner_tiles = [%z] into %y : tensor<?xi8> -> tensor<?x?xi8>
  return %0 : tensor<?x?xi8>
}

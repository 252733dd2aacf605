// RUN: mlir-opt %s --test-linalg-transform-patterns=test-simplify-pack-unpack-patterns | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.pack-to-expand-shape (SimplifyPackToExpandShape)
// Without guard: same-element-type
// Fault: invalid-ir: tensor.expand_shape needs one element type; got tensor<1x2xi32>, tensor<2xi8>
// Needs: undefined-source
// Releases with the rule: 22
// Releases with the fault: 22

// CHECK-LABEL: func.func @linalg_pack_to_expand_shape
// CHECK: return
func.func @linalg_pack_to_expand_shape(%x: tensor<2xi8>, %y: tensor<1x2xi32>) -> tensor<1x2xi32> {
  %0 = linalg.pack %x inner_dims_pos = [0] inner_tiles = [2] into %y : tensor<2xi8> -> tensor<1x2xi32>
  return %0 : tensor<1x2xi32>
}

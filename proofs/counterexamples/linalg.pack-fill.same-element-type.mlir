// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.pack-fill (FoldFillWithPack)
// Without guard: same-element-type
// Fault: invalid-ir: linalg.fill needs a scalar of the element type; got i8 for i32
// Needs: undefined-source
// Releases with the rule: 21, 22, main
// Releases with the fault: 22, main

// CHECK-LABEL: func.func @linalg_pack_fill
// CHECK: return
func.func @linalg_pack_fill(%x: i8, %y: tensor<i8>, %z: tensor<i32>) -> tensor<i32> {
  %0 = linalg.fill ins(%x : i8) outs(%y : tensor<i8>) -> tensor<i8>
  %1 = linalg.pack %0 padding_value(%x : i8) inner_dims_pos = [] inner_tiles = [] into %z : tensor<i8> -> tensor<i32>
  return %1 : tensor<i32>
}

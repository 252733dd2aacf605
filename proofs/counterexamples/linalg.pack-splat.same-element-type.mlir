// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.pack-splat (PackOp::fold)
// Without guard: same-element-type
// Fault: crash: resizeSplat needs the same element type; got tensor<i8> and tensor<i32>
// Latent: a build without assertions may survive this
// Needs: undefined-source
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @linalg_pack_splat
// CHECK: return
func.func @linalg_pack_splat(%x: tensor<i32>, %y: i8) -> tensor<i32> {
  %cst = arith.constant dense<2> : tensor<i8>
  %0 = linalg.pack %cst padding_value(%y : i8) inner_dims_pos = [] inner_tiles = [] into %x : tensor<i8> -> tensor<i32>
  return %0 : tensor<i32>
}

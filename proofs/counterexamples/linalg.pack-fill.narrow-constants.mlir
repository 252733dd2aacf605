// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.pack-fill (FoldFillWithPack)
// Without guard: narrow-constants
// Fault: crash: getSExtValue needs a value that fits 64 bits; got 9223372036854775808
// Latent: a build without assertions may survive this
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @linalg_pack_fill
// CHECK: return
func.func @linalg_pack_fill(%x: i65, %y: tensor<i65>, %z: tensor<i65>) -> tensor<i65> {
  %0 = linalg.fill ins(%x : i65) outs(%y : tensor<i65>) -> tensor<i65>
  %c9223372036854775808 = arith.constant 9223372036854775808 : i65
  %1 = linalg.pack %0 padding_value(%c9223372036854775808 : i65) inner_dims_pos = [] inner_tiles = [] into %z : tensor<i65> -> tensor<i65>
  return %1 : tensor<i65>
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.unpack-splat (UnPackOp::fold)
// Without guard: same-element-type
// Fault: crash: resizeSplat needs the same element type; got tensor<i32> and tensor<i8>
// Latent: a build without assertions may survive this
// Needs: undefined-source
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @linalg_unpack_splat
// CHECK: return
func.func @linalg_unpack_splat(%x: tensor<i8>) -> tensor<i8> {
  %cst = arith.constant dense<2> : tensor<i32>
  %0 = linalg.unpack %cst inner_dims_pos = [] inner_tiles = [] into %x : tensor<i32> -> tensor<i8>
  return %0 : tensor<i8>
}

// RUN: mlir-opt %s | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.pack-verifier (PackOp::verify)
// Without guard: nonzero-constant-tile
// Fault: crash: int64 remainder needs a non-zero divisor; got 2 and 0
// Releases with the rule: 21, 22, main
// Releases with the fault: main

// CHECK-LABEL: func.func @linalg_pack_verifier
// CHECK: return
func.func @linalg_pack_verifier(%x: tensor<2xi8>, %y: tensor<2x?xi8>) -> tensor<2x?xi8> {
  %c0 = arith.constant 0 : index
  %0 = linalg.pack %x inner_dims_pos = [0] inner_tiles = [%c0] into %y : tensor<2xi8> -> tensor<2x?xi8>
  return %0 : tensor<2x?xi8>
}

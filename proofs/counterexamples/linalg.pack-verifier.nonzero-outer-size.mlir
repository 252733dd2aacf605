// RUN: mlir-opt %s | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.pack-verifier (PackOp::verify)
// Without guard: nonzero-outer-size
// Fault: crash: int64 remainder needs a non-zero divisor; got 2 and 0
// Needs: empty
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @linalg_pack_verifier
// CHECK: return
func.func @linalg_pack_verifier(%x: tensor<2xi8>, %y: tensor<0x?xi8>, %z: index) -> tensor<0x?xi8> {
  %0 = linalg.pack %x inner_dims_pos = [0] inner_tiles = [%z] into %y : tensor<2xi8> -> tensor<0x?xi8>
  return %0 : tensor<0x?xi8>
}

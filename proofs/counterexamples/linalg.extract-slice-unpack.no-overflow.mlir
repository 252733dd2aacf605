// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.extract-slice-unpack (UnPackOp::canonicalize (3))
// Without guard: no-overflow
// Fault: crash: int64 * must not overflow; got 9223372036854775808
// Latent: a build without assertions may survive this
// Needs: huge
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @linalg_extract_slice_unpack
// CHECK: return
func.func @linalg_extract_slice_unpack(%x: tensor<4611686018427387904x2xi8>, %y: tensor<9223372036854775807xi8>) -> tensor<2xi8> {
  %0 = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [2] into %y : tensor<4611686018427387904x2xi8> -> tensor<9223372036854775807xi8>
  %1 = tensor.extract_slice %0[0] [2] [1] : tensor<9223372036854775807xi8> to tensor<2xi8>
  return %1 : tensor<2xi8>
}

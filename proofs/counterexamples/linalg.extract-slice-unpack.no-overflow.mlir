// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.extract-slice-unpack (UnPackOp::canonicalize (3))
// Without guard: no-overflow
// Fault: crash: int64 * must not overflow; got 9223372036854775808
// Latent: a build without assertions may survive this
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @linalg_extract_slice_unpack
// CHECK: return
func.func @linalg_extract_slice_unpack(%x: tensor<4294967296x2147483648xi8>, %y: tensor<?xi8>) -> tensor<2xi8> {
  %0 = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [2147483648] into %y : tensor<4294967296x2147483648xi8> -> tensor<?xi8>
  %1 = tensor.extract_slice %0[0] [2] [1] : tensor<?xi8> to tensor<2xi8>
  return %1 : tensor<2xi8>
}

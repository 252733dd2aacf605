// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.extract-slice-unpack (UnPackOp::canonicalize (3))
// Without guard: operands-dominate
// Fault: invalid-ir: a value must be defined before its uses
// Latent: a build without assertions may survive this
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @linalg_extract_slice_unpack
// CHECK: return
func.func @linalg_extract_slice_unpack(%x: tensor<1x2xi8>, %y: tensor<2xi8>) -> tensor<1xi8> {
  %0 = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [2] into %y : tensor<1x2xi8> -> tensor<2xi8>
  %c0 = arith.constant 0 : index
  %1 = tensor.extract_slice %0[%c0] [1] [1] : tensor<2xi8> to tensor<1xi8>
  return %1 : tensor<1xi8>
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.extract-slice-unpack (UnPackOp::canonicalize (3))
// Without guard: whole-untiled-axes
// Fault: invalid-ir: linalg.unpack needs outer sizes that count the tiles; got tensor<2xi8> into tensor<3xi8>
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/181840

// CHECK-LABEL: func.func @linalg_extract_slice_unpack
// CHECK: return
func.func @linalg_extract_slice_unpack(%x: tensor<2xi8>, %y: tensor<?xi8>) -> tensor<3xi8> {
  %0 = linalg.unpack %x inner_dims_pos = [] inner_tiles = [] into %y : tensor<2xi8> -> tensor<?xi8>
  %1 = tensor.extract_slice %0[0] [3] [1] : tensor<?xi8> to tensor<3xi8>
  return %1 : tensor<3xi8>
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.extract-slice-unpack (UnPackOp::canonicalize (3))
// Without guard: same-encoding
// Fault: invalid-ir: a replacement must have the type of the result; got tensor<i8> for tensor<i8, "encoding1">
// Needs: encoding
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @linalg_extract_slice_unpack
// CHECK: return
func.func @linalg_extract_slice_unpack(%x: tensor<i8>, %y: tensor<i8>) -> tensor<i8, "encoding1"> {
  %0 = linalg.unpack %x inner_dims_pos = [] inner_tiles = [] into %y : tensor<i8> -> tensor<i8>
  %1 = tensor.extract_slice %0[] [] [] : tensor<i8> to tensor<i8, "encoding1">
  return %1 : tensor<i8, "encoding1">
}

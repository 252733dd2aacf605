// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.unpack-fold-cast (FoldTensorCastUnPackOp)
// Without guard: nonzero-tile
// Fault: invalid-ir: linalg.unpack needs tiles that are not zero
// Needs: empty, undefined-source
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @linalg_unpack_fold_cast
// CHECK: return
func.func @linalg_unpack_fold_cast(%x: tensor<2x0xi8>, %y: tensor<2xi8>, %z: index) -> tensor<2xi8> {
  %0 = tensor.cast %x : tensor<2x0xi8> to tensor<2x?xi8>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [%z] into %y : tensor<2x?xi8> -> tensor<2xi8>
  return %1 : tensor<2xi8>
}

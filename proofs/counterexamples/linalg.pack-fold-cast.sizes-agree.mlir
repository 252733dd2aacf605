// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.pack-fold-cast (FoldTensorCastPackOp)
// Without guard: sizes-agree
// Fault: invalid-ir: linalg.pack needs outer sizes that count the tiles; got tensor<2xi8> into tensor<1xi8>
// Needs: undefined-source
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @linalg_pack_fold_cast
// CHECK: return
func.func @linalg_pack_fold_cast(%x: tensor<2xi8>, %y: tensor<1xi8>) -> tensor<?xi8> {
  %0 = tensor.cast %y : tensor<1xi8> to tensor<?xi8>
  %1 = linalg.pack %x inner_dims_pos = [] inner_tiles = [] into %0 : tensor<2xi8> -> tensor<?xi8>
  return %1 : tensor<?xi8>
}

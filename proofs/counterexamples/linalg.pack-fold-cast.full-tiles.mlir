// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.pack-fold-cast (FoldTensorCastPackOp)
// Without guard: full-tiles
// Fault: crash: int64 remainder needs a non-zero divisor; got 0 and 0
// Needs: empty
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @linalg_pack_fold_cast
// CHECK: return
func.func @linalg_pack_fold_cast(%x: tensor<0xi8>, %y: tensor<0x?xi8>, %z: index) -> tensor<?x?xi8> {
  %0 = tensor.cast %y : tensor<0x?xi8> to tensor<?x?xi8>
  %1 = linalg.pack %x inner_dims_pos = [0] inner_tiles = [%z] into %0 : tensor<0xi8> -> tensor<?x?xi8>
  return %1 : tensor<?x?xi8>
}

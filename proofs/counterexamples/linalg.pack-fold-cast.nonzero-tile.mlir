// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.pack-fold-cast (FoldTensorCastPackOp)
// Without guard: nonzero-tile
// Fault: crash: int64 remainder needs a non-zero divisor; got 2 and 0
// Needs: empty, undefined-source
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/186271

// CHECK-LABEL: func.func @linalg_pack_fold_cast
// CHECK: return
func.func @linalg_pack_fold_cast(%x: tensor<2xi8>, %y: tensor<2x0xi8>, %z: i8, %w: index) -> tensor<2x?xi8> {
  %0 = tensor.cast %y : tensor<2x0xi8> to tensor<2x?xi8>
  %1 = linalg.pack %x padding_value(%z : i8) inner_dims_pos = [0] inner_tiles = [%w] into %0 : tensor<2xi8> -> tensor<2x?xi8>
  return %1 : tensor<2x?xi8>
}

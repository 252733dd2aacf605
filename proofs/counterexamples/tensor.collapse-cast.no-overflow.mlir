// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.collapse-cast (FoldCollapseOfCastOp)
// Without guard: no-overflow
// Fault: crash: int64 * must not overflow; got 9223372036854775808
// Latent: a build without assertions may survive this
// Needs: huge
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_collapse_cast
// CHECK: return
func.func @tensor_collapse_cast(%x: tensor<2x4611686018427387904xi8>) -> tensor<?xi8> {
  %0 = tensor.cast %x : tensor<2x4611686018427387904xi8> to tensor<2x?xi8>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<2x?xi8> into tensor<?xi8>
  return %1 : tensor<?xi8>
}

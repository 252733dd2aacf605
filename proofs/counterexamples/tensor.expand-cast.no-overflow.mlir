// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.expand-cast (ConvertToStaticExpandShape)
// Without guard: no-overflow
// Fault: crash: int64 * must not overflow; got 9223372036854775808
// Latent: a build without assertions may survive this
// Needs: undefined-source
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_expand_cast
// CHECK: return
func.func @tensor_expand_cast(%x: tensor<2xi8>) -> tensor<?x2147483648xi8> {
  %0 = tensor.cast %x : tensor<2xi8> to tensor<?xi8>
  %c4294967296 = arith.constant 4294967296 : index
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [%c4294967296, 2147483648] : tensor<?xi8> into tensor<?x2147483648xi8>
  return %1 : tensor<?x2147483648xi8>
}

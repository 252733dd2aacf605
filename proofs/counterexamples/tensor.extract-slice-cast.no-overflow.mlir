// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.extract-slice-cast (ExtractSliceOpCastFolder)
// Without guard: no-overflow
// Fault: crash: int64 + must not overflow; got 9223372036854775808
// Latent: a build without assertions may survive this
// Needs: huge, undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @tensor_extract_slice_cast
// CHECK: return
func.func @tensor_extract_slice_cast(%x: tensor<9223372036854775807xi8>) -> tensor<3xi8> {
  %0 = tensor.cast %x : tensor<9223372036854775807xi8> to tensor<?xi8>
  %1 = tensor.extract_slice %0[9223372036854775806] [3] [1] : tensor<?xi8> to tensor<3xi8>
  return %1 : tensor<3xi8>
}

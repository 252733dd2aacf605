// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.bitcast-bitcast (ChainedTensorBitcast)
// Without guard: compatible-shapes
// Fault: invalid-ir: tensor.bitcast needs compatible tensor types; got tensor<3xi8> to tensor<2xi8>
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_bitcast_bitcast
// CHECK: return
func.func @tensor_bitcast_bitcast(%x: tensor<3xi8>) -> tensor<2xi8> {
  %0 = tensor.bitcast %x : tensor<3xi8> to tensor<?xi8>
  %1 = tensor.bitcast %0 : tensor<?xi8> to tensor<2xi8>
  return %1 : tensor<2xi8>
}

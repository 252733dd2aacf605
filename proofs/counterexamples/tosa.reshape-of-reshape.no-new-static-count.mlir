// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.reshape-of-reshape (tosa::ReshapeOp::fold)
// Without guard: no-new-static-count
// Fault: crash: inferring a size needs the others not to be 0; got [-1, 0]
// Needs: undefined-source
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @tosa_reshape_of_reshape
// CHECK: return
func.func @tosa_reshape_of_reshape(%x: tensor<2xi8>) -> tensor<2x?xi8> {
  %0 = "tosa.const_shape"() <{values = dense<2> : tensor<1xindex>}> : () -> !tosa.shape<1>
  %1 = tosa.reshape %x, %0 : (tensor<2xi8>, !tosa.shape<1>) -> tensor<?xi8>
  %2 = "tosa.const_shape"() <{values = dense<[-1, 0]> : tensor<2xindex>}> : () -> !tosa.shape<2>
  %3 = tosa.reshape %1, %2 : (tensor<?xi8>, !tosa.shape<2>) -> tensor<2x?xi8>
  return %3 : tensor<2x?xi8>
}

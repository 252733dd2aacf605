// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.reshape-of-reshape-before-21 (tosa::ReshapeOp::fold)
// Without guard: no-new-static-count
// Fault: crash: inferring a size needs the others not to be 0; got [-1, 0]
// Needs: undefined-source
// Releases with the rule: 19, 20
// Releases with the fault: 19, 20

// CHECK-LABEL: func.func @tosa_reshape_of_reshape_before_21
// CHECK: return
func.func @tosa_reshape_of_reshape_before_21(%x: tensor<2xi8>) -> tensor<2x?xi8> {
  %0 = "tosa.reshape"(%x) <{new_shape = array<i64: 2>}> : (tensor<2xi8>) -> (tensor<?xi8>)
  %1 = "tosa.reshape"(%0) <{new_shape = array<i64: -1, 0>}> : (tensor<?xi8>) -> (tensor<2x?xi8>)
  return %1 : tensor<2x?xi8>
}

// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.dim-reshape (DimOfReshapeOp)
// Without guard: nonzero-width
// Fault: invalid-ir: arith.index_cast needs a width of at least 1; got i0
// Needs: i0, undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: main

// CHECK-LABEL: func.func @tensor_dim_reshape
// CHECK: return
func.func @tensor_dim_reshape(%x: tensor<2xi8>, %y: tensor<1xi0>, %z: index) -> index {
  %0 = tensor.reshape %x(%y) : (tensor<2xi8>, tensor<1xi0>) -> tensor<?xi8>
  %1 = tensor.dim %0, %z : tensor<?xi8>
  return %1 : index
}

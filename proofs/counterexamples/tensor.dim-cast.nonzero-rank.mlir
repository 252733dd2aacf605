// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.dim-cast (DimOfCastOp)
// Without guard: nonzero-rank
// Fault: invalid-ir: tensor.dim needs its source to be ranked tensor (rank>=1), or unranked tensor; got tensor<i8>
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_dim_cast
// CHECK: return
func.func @tensor_dim_cast(%x: tensor<i8>, %y: index) -> index {
  %0 = tensor.cast %x : tensor<i8> to tensor<*xi8>
  %1 = tensor.dim %0, %y : tensor<*xi8>
  return %1 : index
}

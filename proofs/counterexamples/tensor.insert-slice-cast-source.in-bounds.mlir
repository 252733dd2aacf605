// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.insert-slice-cast-source (InsertSliceOpSourceCastInserter)
// Without guard: in-bounds
// Fault: invalid-ir: tensor.insert_slice needs a type that has its sizes; got tensor<3xi8>
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @tensor_insert_slice_cast_source
// CHECK: return
func.func @tensor_insert_slice_cast_source(%x: tensor<?xi8>, %y: tensor<2xi8>) -> tensor<2xi8> {
  %c3 = arith.constant 3 : index
  %0 = tensor.insert_slice %x into %y[0] [%c3] [1] : tensor<?xi8> into tensor<2xi8>
  return %0 : tensor<2xi8>
}

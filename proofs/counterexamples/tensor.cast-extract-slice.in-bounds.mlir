// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.cast-extract-slice (TensorCastExtractSlice)
// Without guard: in-bounds
// Fault: invalid-ir: tensor.extract_slice needs to stay in bounds; got tensor<2xi8>
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @tensor_cast_extract_slice
// CHECK: return
func.func @tensor_cast_extract_slice(%x: tensor<2xi8>, %y: index) -> tensor<2xi8> {
  %0 = tensor.extract_slice %x[1] [%y] [1] : tensor<2xi8> to tensor<?xi8>
  %1 = tensor.cast %0 : tensor<?xi8> to tensor<2xi8>
  return %1 : tensor<2xi8>
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.expand-cast (ConvertToStaticExpandShape)
// Without guard: no-negative-size
// Fault: crash: RankedTensorType::get needs sizes that are not negative; got [-2, 2]
// Needs: undefined-source
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: 20, 21, 22

// CHECK-LABEL: func.func @tensor_expand_cast
// CHECK: return
func.func @tensor_expand_cast(%x: tensor<2xi8>) -> tensor<?x2xi8> {
  %0 = tensor.cast %x : tensor<2xi8> to tensor<?xi8>
  %c-2 = arith.constant -2 : index
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [%c-2, 2] : tensor<?xi8> into tensor<?x2xi8>
  return %1 : tensor<?x2xi8>
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.expand-cast (ConvertToStaticExpandShape)
// Without guard: sizes-as-typed
// Fault: crash: a list index must be below the size; got index 0 and size 0
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/181020

// CHECK-LABEL: func.func @tensor_expand_cast
// CHECK: return
func.func @tensor_expand_cast(%x: tensor<2xi8>) -> tensor<?x2xi8> {
  %0 = tensor.cast %x : tensor<2xi8> to tensor<?xi8>
  %1 = tensor.expand_shape %0 [[0, 1]] output_shape [1, 2] : tensor<?xi8> into tensor<?x2xi8>
  return %1 : tensor<?x2xi8>
}

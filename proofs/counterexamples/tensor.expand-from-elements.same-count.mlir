// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.expand-from-elements (FoldReshapeWithFromElements)
// Without guard: same-count
// Fault: invalid-ir: tensor.from_elements needs an operand for each element; got tensor<2xi8>
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/179077

// CHECK-LABEL: func.func @tensor_expand_from_elements
// CHECK: return
func.func @tensor_expand_from_elements(%x: i8) -> tensor<2xi8> {
  %0 = tensor.from_elements %x : tensor<i8>
  %1 = tensor.expand_shape %0 [] output_shape [2] : tensor<i8> into tensor<2xi8>
  return %1 : tensor<2xi8>
}

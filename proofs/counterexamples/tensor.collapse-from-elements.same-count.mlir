// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.collapse-from-elements (FoldReshapeWithFromElements)
// Without guard: same-count
// Fault: invalid-ir: tensor.from_elements needs an operand for each element; got tensor<i8>
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/179077

// CHECK-LABEL: func.func @tensor_collapse_from_elements
// CHECK: return
func.func @tensor_collapse_from_elements(%x: i8, %y: i8) -> tensor<i8> {
  %0 = tensor.from_elements %x, %y : tensor<2xi8>
  %1 = tensor.collapse_shape %0 [] : tensor<2xi8> into tensor<i8>
  return %1 : tensor<i8>
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.from-constant-elements (FromElementsOp::fold)
// Without guard: no-poison
// Fault: crash: DenseElementsAttr::get needs attributes of the element type
// Latent: a build without assertions may survive this
// Needs: poison
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/issues/178818

// CHECK-LABEL: func.func @tensor_from_constant_elements
// CHECK: return
func.func @tensor_from_constant_elements() -> tensor<2xi8> {
  %c2 = arith.constant 2 : i8
  %poison = ub.poison : i8
  %0 = tensor.from_elements %c2, %poison : tensor<2xi8>
  return %0 : tensor<2xi8>
}

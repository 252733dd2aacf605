// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.from-constant-elements (FromElementsOp::fold)
// Without guard: builtin-attributes
// Fault: crash: DenseElementsAttr::get needs attributes of the element type
// Latent: a build without assertions may survive this
// Needs: foreign-constant
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/181159

// CHECK-LABEL: func.func @tensor_from_constant_elements
// CHECK: return
func.func @tensor_from_constant_elements() -> tensor<2xi8> {
  %c2 = arith.constant 2 : i8
  %cst = "emitc.constant"() <{value = #emitc.opaque<"2">}> : () -> i8
  %0 = tensor.from_elements %c2, %cst : tensor<2xi8>
  return %0 : tensor<2xi8>
}

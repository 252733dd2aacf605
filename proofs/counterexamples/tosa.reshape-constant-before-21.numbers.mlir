// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.reshape-constant-before-21 (tosa::ReshapeOp::fold)
// Without guard: numbers
// Fault: crash: DenseElementsAttr::reshape needs numbers, not strings; got tensor<2x1x!quant.uniform<i8:f32, 8.0>>
// Releases with the rule: 19, 20
// Releases with the fault: none

// CHECK-LABEL: func.func @tosa_reshape_constant_before_21
// CHECK: return
func.func @tosa_reshape_constant_before_21() -> tensor<2x!quant.uniform<i8:f32, 8.0>> {
  %cst = arith.constant dense<[["v3"], ["v2"]]> : tensor<2x1x!quant.uniform<i8:f32, 8.0>>
  %0 = "tosa.reshape"(%cst) <{new_shape = array<i64: 2>}> : (tensor<2x1x!quant.uniform<i8:f32, 8.0>>) -> (tensor<2x!quant.uniform<i8:f32, 8.0>>)
  return %0 : tensor<2x!quant.uniform<i8:f32, 8.0>>
}

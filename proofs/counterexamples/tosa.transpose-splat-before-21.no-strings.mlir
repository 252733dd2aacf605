// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.transpose-splat-before-21 (tosa::TransposeOp::fold)
// Without guard: no-strings
// Fault: crash: DenseElementsAttr::reshape needs numbers, not strings; got tensor<3x2x!quant.uniform<i8:f32, 8.0>>
// Releases with the rule: 19, 20
// Releases with the fault: 19, 20

// CHECK-LABEL: func.func @tosa_transpose_splat_before_21
// CHECK: return
func.func @tosa_transpose_splat_before_21() -> tensor<2x3x!quant.uniform<i8:f32, 8.0>> {
  %cst = arith.constant dense<"v2"> : tensor<3x2x!quant.uniform<i8:f32, 8.0>>
  %0 = arith.constant dense<[1, 0]> : tensor<2xi32>
  %1 = tosa.transpose %cst, %0 : (tensor<3x2x!quant.uniform<i8:f32, 8.0>>, tensor<2xi32>) -> tensor<2x3x!quant.uniform<i8:f32, 8.0>>
  return %1 : tensor<2x3x!quant.uniform<i8:f32, 8.0>>
}

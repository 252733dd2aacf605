// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.transpose-splat (tosa::TransposeOp::fold)
// Without guard: no-strings
// Fault: crash: DenseElementsAttr::reshape needs numbers, not strings; got tensor<3x2x!quant.uniform<i8:f32, 8.0>>
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @tosa_transpose_splat
// CHECK: return
func.func @tosa_transpose_splat() -> tensor<2x3x!quant.uniform<i8:f32, 8.0>> {
  %cst = arith.constant dense<"v2"> : tensor<3x2x!quant.uniform<i8:f32, 8.0>>
  %0 = "tosa.transpose"(%cst) <{perms = array<i32: 1, 0>}> : (tensor<3x2x!quant.uniform<i8:f32, 8.0>>) -> (tensor<2x3x!quant.uniform<i8:f32, 8.0>>)
  return %0 : tensor<2x3x!quant.uniform<i8:f32, 8.0>>
}

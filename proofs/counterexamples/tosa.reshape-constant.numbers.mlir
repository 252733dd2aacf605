// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.reshape-constant (tosa::ReshapeOp::fold)
// Without guard: numbers
// Fault: crash: DenseElementsAttr::reshape needs numbers, not strings; got tensor<2x1x!quant.uniform<i8:f32, 8.0>>
// Releases with the rule: 21, 22, main
// Releases with the fault: none

// CHECK-LABEL: func.func @tosa_reshape_constant
// CHECK: return
func.func @tosa_reshape_constant() -> tensor<2x!quant.uniform<i8:f32, 8.0>> {
  %cst = arith.constant dense<[["v3"], ["v2"]]> : tensor<2x1x!quant.uniform<i8:f32, 8.0>>
  %0 = "tosa.const_shape"() <{values = dense<2> : tensor<1xindex>}> : () -> !tosa.shape<1>
  %1 = tosa.reshape %cst, %0 : (tensor<2x1x!quant.uniform<i8:f32, 8.0>>, !tosa.shape<1>) -> tensor<2x!quant.uniform<i8:f32, 8.0>>
  return %1 : tensor<2x!quant.uniform<i8:f32, 8.0>>
}

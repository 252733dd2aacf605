// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.reshape-constant (tosa::ReshapeOp::fold)
// Without guard: static-shape
// Fault: crash: DenseElementsAttr::get needs a static shape; got tensor<?xi8>
// Releases with the rule: 21, 22, main
// Releases with the fault: none

// CHECK-LABEL: func.func @tosa_reshape_constant
// CHECK: return
func.func @tosa_reshape_constant() -> tensor<?xi8> {
  %cst = arith.constant dense<2> : tensor<2xi8>
  %0 = "tosa.const_shape"() <{values = dense<2> : tensor<1xindex>}> : () -> !tosa.shape<1>
  %1 = tosa.reshape %cst, %0 : (tensor<2xi8>, !tosa.shape<1>) -> tensor<?xi8>
  return %1 : tensor<?xi8>
}

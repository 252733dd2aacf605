// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.reshape-constant-before-21 (tosa::ReshapeOp::fold)
// Without guard: static-shape
// Fault: crash: DenseElementsAttr::get needs a static shape; got tensor<?xi8>
// Releases with the rule: 19, 20
// Releases with the fault: none

// CHECK-LABEL: func.func @tosa_reshape_constant_before_21
// CHECK: return
func.func @tosa_reshape_constant_before_21() -> tensor<?xi8> {
  %cst = arith.constant dense<2> : tensor<2xi8>
  %0 = "tosa.reshape"(%cst) <{new_shape = array<i64: 2>}> : (tensor<2xi8>) -> (tensor<?xi8>)
  return %0 : tensor<?xi8>
}

// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.reshape-constant-before-21 (tosa::ReshapeOp::fold)
// Without guard: no-inferred-size
// Fault: crash: RankedTensorType::get needs sizes that are not negative; got [-1]
// Releases with the rule: 19, 20
// Releases with the fault: 19, 20

// CHECK-LABEL: func.func @tosa_reshape_constant_before_21
// CHECK: return
func.func @tosa_reshape_constant_before_21() -> tensor<2xi8> {
  %cst = arith.constant dense<[[3], [2]]> : tensor<2x1xi8>
  %0 = "tosa.reshape"(%cst) <{new_shape = array<i64: -1>}> : (tensor<2x1xi8>) -> (tensor<2xi8>)
  return %0 : tensor<2xi8>
}

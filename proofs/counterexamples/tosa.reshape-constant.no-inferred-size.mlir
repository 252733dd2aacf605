// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.reshape-constant (tosa::ReshapeOp::fold)
// Without guard: no-inferred-size
// Fault: crash: RankedTensorType::get needs sizes that are not negative; got [-1]
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @tosa_reshape_constant
// CHECK: return
func.func @tosa_reshape_constant() -> tensor<2xi8> {
  %cst = arith.constant dense<[[3], [2]]> : tensor<2x1xi8>
  %0 = "tosa.const_shape"() <{values = dense<-1> : tensor<1xindex>}> : () -> !tosa.shape<1>
  %1 = tosa.reshape %cst, %0 : (tensor<2x1xi8>, !tosa.shape<1>) -> tensor<2xi8>
  return %1 : tensor<2xi8>
}

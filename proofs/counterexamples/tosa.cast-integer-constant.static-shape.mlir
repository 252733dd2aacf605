// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.cast-integer-constant (tosa::CastOp::fold)
// Without guard: static-shape
// Fault: crash: DenseElementsAttr::get needs a static shape; got tensor<?xi8>
// Needs: mixed-shapes
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/188188

// CHECK-LABEL: func.func @tosa_cast_integer_constant
// CHECK: return
func.func @tosa_cast_integer_constant() -> tensor<?xi8> {
  %cst = arith.constant dense<2> : tensor<2xi8>
  %0 = tosa.cast %cst : (tensor<2xi8>) -> tensor<?xi8>
  return %0 : tensor<?xi8>
}

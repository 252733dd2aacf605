// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.cast-integer-constant-to-float (tosa::CastOp::fold)
// Without guard: static-shape
// Fault: crash: DenseElementsAttr::get needs a static shape; got tensor<?xf32>
// Needs: mixed-shapes
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/188188

// CHECK-LABEL: func.func @tosa_cast_integer_constant_to_float
// CHECK: return
func.func @tosa_cast_integer_constant_to_float() -> tensor<?xf32> {
  %cst = arith.constant dense<2> : tensor<2xi8>
  %0 = tosa.cast %cst : (tensor<2xi8>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

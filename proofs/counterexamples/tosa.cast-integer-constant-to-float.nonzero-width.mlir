// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.cast-integer-constant-to-float (tosa::CastOp::fold)
// Without guard: nonzero-width
// Fault: crash: convertFromAPInt needs a width of at least 1
// Needs: i0
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: main

// CHECK-LABEL: func.func @tosa_cast_integer_constant_to_float
// CHECK: return
func.func @tosa_cast_integer_constant_to_float() -> tensor<2xf16> {
  %cst = arith.constant dense<0> : tensor<2xi0>
  %0 = tosa.cast %cst : (tensor<2xi0>) -> tensor<2xf16>
  return %0 : tensor<2xf16>
}

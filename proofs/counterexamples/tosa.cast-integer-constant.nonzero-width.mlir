// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.cast-integer-constant (tosa::CastOp::fold)
// Without guard: nonzero-width
// Fault: crash: APInt::sext to more than 64 bits needs a width of at least 1
// Needs: i0
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: main

// CHECK-LABEL: func.func @tosa_cast_integer_constant
// CHECK: return
func.func @tosa_cast_integer_constant() -> tensor<2xi65> {
  %cst = arith.constant dense<0> : tensor<2xi0>
  %0 = tosa.cast %cst : (tensor<2xi0>) -> tensor<2xi65>
  return %0 : tensor<2xi65>
}

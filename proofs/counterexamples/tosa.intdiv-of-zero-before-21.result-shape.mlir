// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.intdiv-of-zero-before-21 (tosa::IntDivOp::fold)
// Without guard: result-shape
// Fault: invalid-ir: tosa.const needs one shape; got tensor<2xi32> and tensor<?xi32>
// Releases with the rule: 19, 20
// Releases with the fault: 19, 20
// Upstream: https://github.com/llvm/llvm-project/pull/181114

// CHECK-LABEL: func.func @tosa_intdiv_of_zero_before_21
// CHECK: return
func.func @tosa_intdiv_of_zero_before_21(%x: tensor<2xi32>) -> tensor<?xi32> {
  %cst = arith.constant dense<0> : tensor<2xi32>
  %0 = tosa.int_div %cst, %x : (tensor<2xi32>, tensor<2xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

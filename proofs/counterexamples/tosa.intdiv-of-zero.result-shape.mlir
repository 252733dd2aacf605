// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.intdiv-of-zero (tosa::IntDivOp::fold)
// Without guard: result-shape
// Fault: invalid-ir: tosa.const needs one shape; got tensor<2xi32> and tensor<?xi32>
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/181114

// CHECK-LABEL: func.func @tosa_intdiv_of_zero
// CHECK: return
func.func @tosa_intdiv_of_zero(%x: tensor<2xi32>) -> tensor<?xi32> {
  %cst = arith.constant dense<0> : tensor<2xi32>
  %0 = tosa.intdiv %cst, %x : (tensor<2xi32>, tensor<2xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.intdiv-constants (tosa::IntDivOp::fold)
// Without guard: nonzero-divisor
// Fault: crash: APInt::sdiv needs a non-zero divisor
// Needs: undefined-source
// Releases with the rule: 21, 22, main
// Releases with the fault: none
// Upstream: https://github.com/llvm/llvm-project/pull/128682

// CHECK-LABEL: func.func @tosa_intdiv_constants
// CHECK: return
func.func @tosa_intdiv_constants() -> tensor<2xi32> {
  %cst = arith.constant dense<2> : tensor<2xi32>
  %cst_0 = arith.constant dense<0> : tensor<2xi32>
  %0 = tosa.intdiv %cst, %cst_0 : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

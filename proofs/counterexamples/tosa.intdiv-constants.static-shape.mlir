// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.intdiv-constants (tosa::IntDivOp::fold)
// Without guard: static-shape
// Fault: crash: DenseElementsAttr::get needs a static shape; got tensor<?xi32>
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/212073

// CHECK-LABEL: func.func @tosa_intdiv_constants
// CHECK: return
func.func @tosa_intdiv_constants() -> tensor<?xi32> {
  %cst = arith.constant dense<2> : tensor<2xi32>
  %cst_0 = arith.constant dense<2> : tensor<2xi32>
  %0 = tosa.intdiv %cst, %cst_0 : (tensor<2xi32>, tensor<2xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

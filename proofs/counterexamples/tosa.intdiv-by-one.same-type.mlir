// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.intdiv-by-one (tosa::IntDivOp::fold)
// Without guard: same-type
// Fault: invalid-ir: a replacement must have the type of the result; got tensor<2xi32> for tensor<?xi32>
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/181114

// CHECK-LABEL: func.func @tosa_intdiv_by_one
// CHECK: return
func.func @tosa_intdiv_by_one(%x: tensor<2xi32>) -> tensor<?xi32> {
  %cst = arith.constant dense<1> : tensor<2xi32>
  %0 = tosa.intdiv %x, %cst : (tensor<2xi32>, tensor<2xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

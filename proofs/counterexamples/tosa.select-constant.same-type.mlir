// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.select-constant (tosa::SelectOp::fold)
// Without guard: same-type
// Fault: invalid-ir: a replacement must have the type of the result; got tensor<2xi8> for tensor<?xi8>
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/181114

// CHECK-LABEL: func.func @tosa_select_constant
// CHECK: return
func.func @tosa_select_constant(%x: tensor<2xi8>, %y: tensor<2xi8>) -> tensor<?xi8> {
  %cst = arith.constant dense<false> : tensor<2xi1>
  %0 = tosa.select %cst, %x, %y : (tensor<2xi1>, tensor<2xi8>, tensor<2xi8>) -> tensor<?xi8>
  return %0 : tensor<?xi8>
}

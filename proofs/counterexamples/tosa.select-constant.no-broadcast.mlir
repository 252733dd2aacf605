// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.select-constant (tosa::SelectOp::fold)
// Without guard: no-broadcast
// Fault: miscompile: the target must have the source's shape
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21
// Upstream: https://github.com/llvm/llvm-project/pull/165481
// %x = [2, 2]
// %y = [2]
// the source gives [2, 2]
// the target gives [2]

// CHECK-LABEL: func.func @tosa_select_constant
// CHECK-NOT: return %arg1 : tensor<?xi8>
// CHECK: {{^}}  }
func.func @tosa_select_constant(%x: tensor<2xi8>, %y: tensor<?xi8>) -> tensor<?xi8> {
  %cst = arith.constant dense<false> : tensor<2xi1>
  %0 = tosa.select %cst, %x, %y : (tensor<2xi1>, tensor<2xi8>, tensor<?xi8>) -> tensor<?xi8>
  return %0 : tensor<?xi8>
}

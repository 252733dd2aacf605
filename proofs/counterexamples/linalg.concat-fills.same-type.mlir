// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.concat-fills (FoldConcatsOfFill)
// Without guard: same-type
// Fault: invalid-ir: a replacement must have the type of the result; got tensor<4xi8> for tensor<?xi8>
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: 20, 21, 22, main

// CHECK-LABEL: func.func @linalg_concat_fills
// CHECK: return
func.func @linalg_concat_fills(%x: tensor<2xi8>, %y: tensor<2xi8>) -> tensor<?xi8> {
  %c2 = arith.constant 2 : i8
  %0 = linalg.fill ins(%c2 : i8) outs(%x : tensor<2xi8>) -> tensor<2xi8>
  %c2_0 = arith.constant 2 : i8
  %1 = linalg.fill ins(%c2_0 : i8) outs(%y : tensor<2xi8>) -> tensor<2xi8>
  %2 = tensor.concat dim(0) %0, %1 : (tensor<2xi8>, tensor<2xi8>) -> tensor<?xi8>
  return %2 : tensor<?xi8>
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.copy-fill (FoldFillWithCopy (1))
// Without guard: same-element-type
// Fault: invalid-ir: linalg.fill needs a scalar of the element type; got i32 for i8
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 22, main

// CHECK-LABEL: func.func @linalg_copy_fill
// CHECK: return
func.func @linalg_copy_fill(%x: i32, %y: tensor<2xi32>, %z: tensor<2xi8>) -> tensor<2xi8> {
  %0 = linalg.fill ins(%x : i32) outs(%y : tensor<2xi32>) -> tensor<2xi32>
  %1 = linalg.copy ins(%0 : tensor<2xi32>) outs(%z : tensor<2xi8>) -> tensor<2xi8>
  return %1 : tensor<2xi8>
}

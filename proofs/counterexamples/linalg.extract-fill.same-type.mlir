// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.extract-fill (FoldFillWithTensorExtract)
// Without guard: same-type
// Fault: invalid-ir: a replacement must have the type of the result; got i32 for i8
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21
// Upstream: https://github.com/llvm/llvm-project/pull/169567

// CHECK-LABEL: func.func @linalg_extract_fill
// CHECK: return
func.func @linalg_extract_fill(%x: i32, %y: tensor<2xi8>, %z: index) -> i8 {
  %0 = linalg.fill ins(%x : i32) outs(%y : tensor<2xi8>) -> tensor<2xi8>
  %1 = tensor.extract %0[%z] : tensor<2xi8>
  return %1 : i8
}

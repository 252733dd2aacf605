// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(tosa-to-linalg))" | mlir-opt | FileCheck %s

// Format: 2
// Rule: tosa.expand-rank (expandRank)
// Without guard: nonzero-rank
// Fault: crash: a list index must be below the size; got index 0 and size 0
// Releases with the rule: 19
// Releases with the fault: 19
// Upstream: https://github.com/llvm/llvm-project/pull/121683

// CHECK-LABEL: func.func @tosa_expand_rank
// CHECK: return
func.func @tosa_expand_rank(%x: tensor<i8>, %y: tensor<i8>) -> tensor<1xi8> {
  %0 = tosa.add %x, %y : (tensor<i8>, tensor<i8>) -> tensor<1xi8>
  return %0 : tensor<1xi8>
}

// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.transpose-broadcast (SwapTransposeWithBroadcast)
// Without guard: has-axes
// Fault: crash: getPermutationMap needs a permutation that is not empty
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: 20, 21, 22, main

// CHECK-LABEL: func.func @linalg_transpose_broadcast
// CHECK: return
func.func @linalg_transpose_broadcast(%x: tensor<i8>, %y: tensor<2x2xi8>, %z: tensor<2x2xi8>) -> tensor<2x2xi8> {
  %0 = linalg.broadcast ins(%x : tensor<i8>) outs(%y : tensor<2x2xi8>) dimensions = [0, 1]
  %1 = linalg.transpose ins(%0 : tensor<2x2xi8>) outs(%z : tensor<2x2xi8>) permutation = [1, 0]
  return %1 : tensor<2x2xi8>
}

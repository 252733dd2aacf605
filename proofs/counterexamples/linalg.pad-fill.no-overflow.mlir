// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.pad-fill (FoldFillWithPad)
// Without guard: no-overflow
// Fault: crash: a folded affine sum must not overflow; got 9223372036854775808
// Latent: a build without assertions may survive this
// Needs: huge
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22

// CHECK-LABEL: func.func @linalg_pad_fill
// CHECK: return
func.func @linalg_pad_fill(%x: i8, %y: tensor<2xi8>) -> tensor<?xi8> {
  %0 = linalg.fill ins(%x : i8) outs(%y : tensor<2xi8>) -> tensor<2xi8>
  %c9223372036854775805 = arith.constant 9223372036854775805 : index
  %2 = tensor.pad %0 low[%c9223372036854775805] high[1] {
  ^bb0(%i1: index):
    tensor.yield %x : i8
  } : tensor<2xi8> to tensor<?xi8>
  return %2 : tensor<?xi8>
}

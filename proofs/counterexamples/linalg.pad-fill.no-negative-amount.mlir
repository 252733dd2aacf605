// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.pad-fill (FoldFillWithPad)
// Without guard: no-negative-amount
// Fault: crash: RankedTensorType::get needs sizes that are not negative; got [-1]
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @linalg_pad_fill
// CHECK: return
func.func @linalg_pad_fill(%x: i8, %y: tensor<1xi8>) -> tensor<?xi8> {
  %0 = linalg.fill ins(%x : i8) outs(%y : tensor<1xi8>) -> tensor<1xi8>
  %c-3 = arith.constant -3 : index
  %2 = tensor.pad %0 low[%c-3] high[1] {
  ^bb0(%i1: index):
    tensor.yield %x : i8
  } : tensor<1xi8> to tensor<?xi8>
  return %2 : tensor<?xi8>
}

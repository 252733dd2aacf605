// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.pad-pad (FoldConsecutiveConstantPadding)
// Without guard: no-negative-amount
// Fault: invalid-ir: tensor.pad needs amounts that are not negative
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: main

// CHECK-LABEL: func.func @tensor_pad_pad
// CHECK: return
func.func @tensor_pad_pad(%x: tensor<2xi8>, %y: i8) -> tensor<2xi8> {
  %c-2 = arith.constant -2 : index
  %1 = tensor.pad %x low[%c-2] high[1] {
  ^bb0(%i0: index):
    tensor.yield %y : i8
  } : tensor<2xi8> to tensor<1xi8>
  %3 = tensor.pad %1 low[0] high[1] {
  ^bb0(%i2: index):
    tensor.yield %y : i8
  } : tensor<1xi8> to tensor<2xi8>
  return %3 : tensor<2xi8>
}

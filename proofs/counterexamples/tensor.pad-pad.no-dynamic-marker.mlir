// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.pad-pad (FoldConsecutiveConstantPadding)
// Without guard: no-dynamic-marker
// Fault: invalid-ir: tensor.pad needs amounts that are not negative
// Needs: huge
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: 20, 21, 22, main

// CHECK-LABEL: func.func @tensor_pad_pad
// CHECK: return
func.func @tensor_pad_pad(%x: tensor<2xi8>, %y: i8) -> tensor<2xi8> {
  %c-9223372036854775808 = arith.constant -9223372036854775808 : index
  %1 = tensor.pad %x low[%c-9223372036854775808] high[1] {
  ^bb0(%i0: index):
    tensor.yield %y : i8
  } : tensor<2xi8> to tensor<1xi8>
  %3 = tensor.pad %1 low[0] high[1] {
  ^bb0(%i2: index):
    tensor.yield %y : i8
  } : tensor<1xi8> to tensor<2xi8>
  return %3 : tensor<2xi8>
}

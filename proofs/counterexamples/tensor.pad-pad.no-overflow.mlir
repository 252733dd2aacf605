// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.pad-pad (FoldConsecutiveConstantPadding)
// Without guard: no-overflow
// Fault: crash: a folded affine sum must not overflow; got 9223372036854775808
// Latent: a build without assertions may survive this
// Needs: huge
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: 20, 21, 22

// CHECK-LABEL: func.func @tensor_pad_pad
// CHECK: return
func.func @tensor_pad_pad(%x: tensor<?xi8>, %y: i8) -> tensor<3xi8> {
  %1 = tensor.pad %x low[9223372036854775807] high[1] {
  ^bb0(%i0: index):
    tensor.yield %y : i8
  } : tensor<?xi8> to tensor<1xi8>
  %3 = tensor.pad %1 low[1] high[1] {
  ^bb0(%i2: index):
    tensor.yield %y : i8
  } : tensor<1xi8> to tensor<3xi8>
  return %3 : tensor<3xi8>
}

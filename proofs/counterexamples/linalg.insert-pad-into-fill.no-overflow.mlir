// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.insert-pad-into-fill (FoldInsertPadIntoFill)
// Without guard: no-overflow
// Fault: crash: a folded affine sum must not overflow; got 9223372036854775808
// Latent: a build without assertions may survive this
// Needs: huge
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22

// CHECK-LABEL: func.func @linalg_insert_pad_into_fill
// CHECK: return
func.func @linalg_insert_pad_into_fill(%x: tensor<?xi8>, %y: i8, %z: tensor<2xi8>) -> tensor<2xi8> {
  %1 = tensor.pad %x low[9223372036854775807] high[1] {
  ^bb0(%i0: index):
    tensor.yield %y : i8
  } : tensor<?xi8> to tensor<1xi8>
  %2 = linalg.fill ins(%y : i8) outs(%z : tensor<2xi8>) -> tensor<2xi8>
  %3 = tensor.insert_slice %1 into %2[1] [1] [1] : tensor<1xi8> into tensor<2xi8>
  return %3 : tensor<2xi8>
}

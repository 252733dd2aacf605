// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.pad-constant-amounts (FoldStaticPadding)
// Without guard: sizes-agree
// Fault: crash: RankedTensorType::get needs sizes that are not negative; got [-1]
// Needs: undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22

// CHECK-LABEL: func.func @tensor_pad_constant_amounts
// CHECK: return
func.func @tensor_pad_constant_amounts(%x: tensor<1xi8>, %y: i8) -> tensor<?xi8> {
  %c-3 = arith.constant -3 : index
  %1 = tensor.pad %x low[%c-3] high[1] {
  ^bb0(%i0: index):
    tensor.yield %y : i8
  } : tensor<1xi8> to tensor<?xi8>
  return %1 : tensor<?xi8>
}

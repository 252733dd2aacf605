// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.pad-constant-amounts (FoldStaticPadding)
// Without guard: no-dynamic-marker
// Fault: invalid-ir: tensor.pad needs a result of the padded sizes; got tensor<2x2xi8> to tensor<2x5xi8>
// Needs: huge
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22

// CHECK-LABEL: func.func @tensor_pad_constant_amounts
// CHECK: return
func.func @tensor_pad_constant_amounts(%x: tensor<2x2xi8>, %y: i8) -> tensor<2x?xi8> {
  %c-9223372036854775808 = arith.constant -9223372036854775808 : index
  %c2 = arith.constant 2 : index
  %2 = tensor.pad %x low[%c-9223372036854775808, %c2] high[0, 1] {
  ^bb0(%i0: index, %i1: index):
    tensor.yield %y : i8
  } : tensor<2x2xi8> to tensor<2x?xi8>
  return %2 : tensor<2x?xi8>
}

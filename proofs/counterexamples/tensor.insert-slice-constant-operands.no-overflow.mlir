// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.insert-slice-constant-operands (InsertSliceOpConstantArgumentFolder)
// Without guard: no-overflow
// Fault: crash: int64 + must not overflow; got 9223372036854775808
// Latent: a build without assertions may survive this
// Needs: huge, undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 21, 22, main

// CHECK-LABEL: func.func @tensor_insert_slice_constant_operands
// CHECK: return
func.func @tensor_insert_slice_constant_operands(%x: tensor<9223372036854775807xi8>, %y: tensor<3xi8>) -> tensor<3xi8> {
  %c2 = arith.constant 2 : index
  %0 = tensor.insert_slice %x into %y[%c2] [9223372036854775807] [1] : tensor<9223372036854775807xi8> into tensor<3xi8>
  return %0 : tensor<3xi8>
}

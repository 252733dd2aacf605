// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.insert-slice-constant-operands (InsertSliceOpConstantArgumentFolder)
// Without guard: no-poison
// Fault: crash: an empty optional must not be read
// Latent: a build without assertions may survive this
// Needs: poison, undefined-source
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/223609

// CHECK-LABEL: func.func @tensor_insert_slice_constant_operands
// CHECK: return
func.func @tensor_insert_slice_constant_operands(%x: tensor<3xi8>, %y: tensor<2xi8>) -> tensor<2xi8> {
  %poison = ub.poison : index
  %0 = tensor.insert_slice %x into %y[%poison] [3] [1] : tensor<3xi8> into tensor<2xi8>
  return %0 : tensor<2xi8>
}

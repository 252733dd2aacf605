// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.extract-slice-constant-operands (OpWithOffsetSizesAndStridesConstantArgumentFolder)
// Without guard: same-axes
// Fault: invalid-ir: tensor.cast needs compatible tensor types; got tensor<2x1xi8> to tensor<1x2xi8>
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/178118

// CHECK-LABEL: func.func @tensor_extract_slice_constant_operands
// CHECK: return
func.func @tensor_extract_slice_constant_operands(%x: tensor<2x2x2x2xi8>) -> tensor<1x2xi8> {
  %c0 = arith.constant 0 : index
  %0 = tensor.extract_slice %x[0, 0, 0, %c0] [1, 1, 2, 1] [1, 1, 1, 1] : tensor<2x2x2x2xi8> to tensor<1x2xi8>
  return %0 : tensor<1x2xi8>
}

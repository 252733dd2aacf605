// RUN: mlir-opt %s --canonicalize="top-down=false max-iterations=1 max-num-rewrites=1" | mlir-opt | FileCheck %s

// Format: 2
// Rule: tensor.extract-slice-constant-operands (OpWithOffsetSizesAndStridesConstantArgumentFolder)
// Without guard: no-dynamic-marker
// Fault: invalid-ir: tensor.extract_slice needs an operand for each entry that is marked as dynamic
// Needs: huge
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/223609

// CHECK-LABEL: func.func @tensor_extract_slice_constant_operands
// CHECK: return
func.func @tensor_extract_slice_constant_operands(%x: tensor<2xi8>) -> tensor<1xi8> {
  %c-9223372036854775808 = arith.constant -9223372036854775808 : index
  %0 = tensor.extract_slice %x[0] [1] [%c-9223372036854775808] : tensor<2xi8> to tensor<1xi8>
  return %0 : tensor<1xi8>
}

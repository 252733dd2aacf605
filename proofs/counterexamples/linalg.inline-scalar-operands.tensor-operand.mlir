// RUN: mlir-opt %s --linalg-inline-scalar-operands | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.inline-scalar-operands (InlineScalarOperands)
// Without guard: tensor-operand
// Fault: crash: cast<TensorType> needs a TensorType; got i8
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19
// Upstream: https://github.com/llvm/llvm-project/pull/111534

// CHECK-LABEL: func.func @linalg_inline_scalar_operands
// CHECK: return
func.func @linalg_inline_scalar_operands(%x: i8, %y: tensor<i8>) -> tensor<i8> {
  %4 = linalg.generic {
      indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>],
      iterator_types = []}
      ins(%x : i8) outs(%y : tensor<i8>) {
  ^bb0(%b0: i8, %b1: i8):
    %2 = arith.addi %b1, %b1 : i8
    %3 = arith.muli %b0, %2 : i8
    linalg.yield %3 : i8
  } -> (tensor<i8>)
  return %4 : tensor<i8>
}

// RUN: mlir-opt %s --linalg-specialize-generic-ops | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.decompose-permutation (DecomposeProjectedPermutation)
// Without guard: ranked-operands
// Fault: crash: cast<RankedTensorType> needs a RankedTensorType; got i8
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/208466

// CHECK-LABEL: func.func @linalg_decompose_permutation
// CHECK: return
func.func @linalg_decompose_permutation(%x: i8, %y: i8, %z: tensor<i8>) -> tensor<i8> {
  %5 = linalg.generic {
      indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>, affine_map<() -> ()>],
      iterator_types = []}
      ins(%x, %y : i8, i8) outs(%z : tensor<i8>) {
  ^bb0(%b0: i8, %b1: i8, %b2: i8):
    %3 = arith.addi %b2, %b2 : i8
    %4 = arith.muli %b0, %3 : i8
    linalg.yield %4 : i8
  } -> (tensor<i8>)
  return %5 : tensor<i8>
}

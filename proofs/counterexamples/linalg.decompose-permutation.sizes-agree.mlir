// RUN: mlir-opt %s --linalg-specialize-generic-ops | mlir-opt | FileCheck %s

// Format: 2
// Rule: linalg.decompose-permutation (DecomposeProjectedPermutation)
// Without guard: sizes-agree
// Fault: invalid-ir: linalg.broadcast needs an init with the sizes of its input; got tensor<0xi8> into tensor<2x2xi8>
// Needs: empty, undefined-source
// Releases with the rule: 20, 21, 22, main
// Releases with the fault: 20, 21, 22, main

// CHECK-LABEL: func.func @linalg_decompose_permutation
// CHECK: return
func.func @linalg_decompose_permutation(%x: tensor<2xi8>, %y: tensor<0xi8>, %z: tensor<2xi8>) -> tensor<2xi8> {
  %5 = linalg.generic {
      indexing_maps = [affine_map<(d0, d1) -> (d0)>, affine_map<(d0, d1) -> (d0)>, affine_map<(d0, d1) -> (d1)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%x, %y : tensor<2xi8>, tensor<0xi8>) outs(%z : tensor<2xi8>) {
  ^bb0(%b0: i8, %b1: i8, %b2: i8):
    %3 = arith.addi %b2, %b2 : i8
    %4 = arith.muli %b0, %3 : i8
    linalg.yield %4 : i8
  } -> (tensor<2xi8>)
  return %5 : tensor<2xi8>
}

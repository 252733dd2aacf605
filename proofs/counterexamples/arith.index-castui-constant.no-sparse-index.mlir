// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.index-castui-constant (IndexCastUIOp::fold)
// Without guard: no-sparse-index
// Fault: crash: the zero of a sparse constant needs an integer type, which index is not; got tensor<2xindex>
// Latent: a build without assertions may survive this
// Needs: sparse
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22, main

// CHECK-LABEL: func.func @arith_index_castui_constant
// CHECK: return
func.func @arith_index_castui_constant() -> tensor<2xi8> {
  %cst = arith.constant sparse<[[0], [1]], [2, 2]> : tensor<2xindex>
  %0 = arith.index_castui %cst : tensor<2xindex> to tensor<2xi8>
  return %0 : tensor<2xi8>
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.mului-extended-constants (MulUIExtendedOp::fold)
// Without guard: nonzero-width
// Fault: crash: mulhu needs a width of at least 1
// Latent: a build without assertions may survive this
// Needs: i0
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/183589

// CHECK-LABEL: func.func @arith_mului_extended_constants
// CHECK: return
func.func @arith_mului_extended_constants() -> (tensor<2xi0>, tensor<2xi0>) {
  %cst = arith.constant dense<[0, 0]> : tensor<2xi0>
  %cst_0 = arith.constant dense<[0, 0]> : tensor<2xi0>
  %0, %1 = arith.mului_extended %cst, %cst_0 : tensor<2xi0>
  return %0, %1 : tensor<2xi0>, tensor<2xi0>
}

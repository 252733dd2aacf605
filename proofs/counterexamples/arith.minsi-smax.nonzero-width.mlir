// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.minsi-smax (MinSIOp::fold)
// Without guard: nonzero-width
// Fault: crash: isMaxSignedValue needs a width of at least 1
// Latent: a build without assertions may survive this
// Needs: i0
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/183589

// CHECK-LABEL: func.func @arith_minsi_smax
// CHECK: return
func.func @arith_minsi_smax(%x: i0) -> i0 {
  %c0 = arith.constant 0 : i0
  %0 = arith.minsi %x, %c0 : i0
  return %0 : i0
}

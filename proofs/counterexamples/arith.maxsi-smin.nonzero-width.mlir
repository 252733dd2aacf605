// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.maxsi-smin (MaxSIOp::fold)
// Without guard: nonzero-width
// Fault: crash: isMinSignedValue needs a width of at least 1
// Latent: a build without assertions may survive this
// Needs: i0
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/183589

// CHECK-LABEL: func.func @arith_maxsi_smin
// CHECK: return
func.func @arith_maxsi_smin(%x: i0) -> i0 {
  %c0 = arith.constant 0 : i0
  %0 = arith.maxsi %x, %c0 : i0
  return %0 : i0
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.sitofp-constant (SIToFPOp::fold)
// Without guard: nonzero-width
// Fault: crash: convertFromAPInt needs a width of at least 1
// Needs: i0
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/pull/183589

// CHECK-LABEL: func.func @arith_sitofp_constant
// CHECK: return
func.func @arith_sitofp_constant() -> f32 {
  %c0 = arith.constant 0 : i0
  %0 = arith.sitofp %c0 : i0 to f32
  return %0 : f32
}

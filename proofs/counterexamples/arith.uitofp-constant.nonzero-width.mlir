// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.uitofp-constant (UIToFPOp::fold)
// Without guard: nonzero-width
// Fault: crash: convertFromAPInt needs a width of at least 1
// Needs: i0
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19, 20, 21, 22
// Upstream: https://github.com/llvm/llvm-project/issues/180463

// CHECK-LABEL: func.func @arith_uitofp_constant
// CHECK: return
func.func @arith_uitofp_constant() -> f32 {
  %c0 = arith.constant 0 : i0
  %0 = arith.uitofp %c0 : i0 to f32
  return %0 : f32
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.mulf-zero (MulFOp::fold)
// Without guard: nnan
// Fault: miscompile: the target must equal the source; got 0.0 for 0xFFC00000
// Needs: non-finite
// Releases with the rule: 22, main
// Releases with the fault: none
// %x = 0xFFFFFFFE
// the source gives 0xFFC00000
// the target gives 0.0

// CHECK-LABEL: func.func @arith_mulf_zero
// CHECK: arith.mulf
// CHECK: {{^}}  }
func.func @arith_mulf_zero(%x: f32) -> f32 {
  %cst = arith.constant 0.0 : f32
  %0 = arith.mulf %x, %cst fastmath<nsz> : f32
  return %0 : f32
}

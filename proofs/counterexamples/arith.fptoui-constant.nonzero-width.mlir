// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.fptoui-constant (FPToUIOp::fold)
// Without guard: nonzero-width
// Fault: crash: convertToInteger needs a width of at least 1 (with asserted-width dropped too)
// Needs: i0
// Releases with the rule: 19, 20, 21, 22, main
// Releases with the fault: 19

// CHECK-LABEL: func.func @arith_fptoui_constant
// CHECK: return
func.func @arith_fptoui_constant() -> i0 {
  %cst = arith.constant 0x00000002 : f32
  %0 = arith.fptoui %cst : f32 to i0
  return %0 : i0
}

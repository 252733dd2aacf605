// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: Atan2Op::fold
// Without guard: none
// Fault: miscompile: the target must equal the source; got 0x7FC00000 for 0.0
// Checked against the models of: 21
// Title: `math.atan2(0, 0)` folds to NaN
// Cause: `atan2` of two zeros folds to NaN, where C and IEEE 754 give a zero or pi.
// Where: Atan2Op::fold, lib/Dialect/Math/IR/MathOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 21 shows it; 22 shows it; main shows it
// Right: the source gives 0.0
// Wrong: the target gives 0x7FC00000
// Guard: before line 174: if (a.isZero() && b.isZero()) return std::nullopt;
// Upstream: no report found

// CHECK-LABEL: func.func @Atan2Op__fold
// CHECK-NOT: arith.constant 0x{{[0-9A-F]+}} : f32{{[[:space:]]+(%[^=]*= )?}}return
// CHECK: {{^}}  }
func.func @Atan2Op__fold() -> f32 {
  %cst = arith.constant 0.0 : f32
  %cst_0 = arith.constant 0.0 : f32
  %0 = math.atan2 %cst, %cst_0 : f32
  return %0 : f32
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.truncf-extf (TruncFOp::fold)
// Without guard: wider
// Fault: invalid-ir: arith.truncf needs types that it can cast; got f32 to f32
// Releases with the rule: 21, 22
// Releases with the fault: none

// CHECK-LABEL: func.func @arith_truncf_extf
// CHECK: return
func.func @arith_truncf_extf(%x: f32) -> f32 {
  %0 = arith.extf %x : f32 to f64
  %1 = arith.truncf %0 : f64 to f32
  return %1 : f32
}

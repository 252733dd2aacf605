// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.truncf-extf-cancel (TruncFOp::fold)
// Without guard: same-format
// Fault: invalid-ir: a replacement must have the type of the result; got f16 for f32
// Releases with the rule: 21, 22
// Releases with the fault: none

// CHECK-LABEL: func.func @arith_truncf_extf_cancel
// CHECK: return
func.func @arith_truncf_extf_cancel(%x: f16) -> f32 {
  %0 = arith.extf %x : f16 to f64
  %1 = arith.truncf %0 : f64 to f32
  return %1 : f32
}

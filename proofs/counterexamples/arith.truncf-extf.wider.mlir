// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Rule: arith.truncf-extf (TruncFOp::fold)
// Without guard: wider
// Fault: invalid-ir: arith.truncf needs types that it can cast; got f16 to f16
// Releases with the rule: 21, 22
// Releases with the fault: none

// CHECK-LABEL: func.func @arith_truncf_extf
// CHECK: return
func.func @arith_truncf_extf(%x: f16) -> f16 {
  %0 = arith.extf %x : f16 to f32
  %1 = arith.truncf %0 : f32 to f16
  return %1 : f16
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Rule: arith.truncf-extf-cancel (TruncFOp::fold)
// Without guard: same-format
// Fault: invalid-ir: a replacement must have the type of the result; got bf16 for f16
// Releases with the rule: 21, 22
// Releases with the fault: none

// CHECK-LABEL: func.func @arith_truncf_extf_cancel
// CHECK: return
func.func @arith_truncf_extf_cancel(%x: bf16) -> f16 {
  %0 = arith.extf %x : bf16 to f32
  %1 = arith.truncf %0 : f32 to f16
  return %1 : f16
}

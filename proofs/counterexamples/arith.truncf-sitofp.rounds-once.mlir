// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.truncf-sitofp (TruncFSIToFPToSIToFP)
// Without guard: rounds-once
// Fault: miscompile: the target must equal the source; got 16908288.0 for 16777216.0
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main
// %x = 16842753
// the source gives 16777216.0
// the target gives 16908288.0

// CHECK-LABEL: func.func @arith_truncf_sitofp
// CHECK-NOT: arith.sitofp %arg0 : i32 to bf16{{[[:space:]]+(%[^=]*= )?}}return %{{[^ ,)]+}} : bf16
// CHECK: {{^}}  }
func.func @arith_truncf_sitofp(%x: i32) -> bf16 {
  %0 = arith.sitofp %x : i32 to f32
  %1 = arith.truncf %0 : f32 to bf16
  return %1 : bf16
}

// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.truncf-uitofp (TruncFUIToFPToUIToFP)
// Without guard: rounds-once
// Fault: miscompile: the target must equal the source; got 4278190080.0 for 4294967296.0
// Releases with the rule: 21, 22, main
// Releases with the fault: 21, 22, main
// %x = -8388609
// the source gives 4294967296.0
// the target gives 4278190080.0

// CHECK-LABEL: func.func @arith_truncf_uitofp
// CHECK-NOT: arith.uitofp %arg0 : i32 to bf16{{[[:space:]]+(%[^=]*= )?}}return %{{[^ ,)]+}} : bf16
// CHECK: {{^}}  }
func.func @arith_truncf_uitofp(%x: i32) -> bf16 {
  %0 = arith.uitofp %x : i32 to f32
  %1 = arith.truncf %0 : f32 to bf16
  return %1 : bf16
}

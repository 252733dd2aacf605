// RUN: mlir-opt %s --canonicalize | mlir-opt | FileCheck %s

// Format: 2
// Rule: arith.maxnumf-constants-by-maximum (MaxNumFOp::fold)
// Without guard: number-wins
// Fault: miscompile: the target must equal the source; got 0xFFFFFFFE for 0x00000002
// Needs: non-finite
// Releases with the rule: 19
// Releases with the fault: 19
// Upstream: https://github.com/llvm/llvm-project/pull/114595
// the source gives 0x00000002
// the target gives 0xFFFFFFFE

// CHECK-LABEL: func.func @arith_maxnumf_constants_by_maximum
// CHECK-NOT: arith.constant 0x{{[0-9A-F]+}} : f32{{[[:space:]]+(%[^=]*= )?}}return
// CHECK: {{^}}  }
func.func @arith_maxnumf_constants_by_maximum() -> f32 {
  %cst = arith.constant 0x00000002 : f32
  %cst_0 = arith.constant 0xFFFFFFFE : f32
  %0 = arith.maxnumf %cst, %cst_0 : f32
  return %0 : f32
}

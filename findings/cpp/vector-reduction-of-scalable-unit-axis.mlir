// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: ElideSingleElementReduction::matchAndRewrite
// Without guard: none
// Fault: miscompile: the target must equal the source; got 0x00000002 for 0x00000004
// Checked against the models of: 21
// Title: `vector.reduction` takes a scalable axis `[1]` for one lane
// Cause: A scalable axis of size `[1]` is taken for one lane, so the others are dropped from the reduction.
// Where: ElideSingleElementReduction::matchAndRewrite, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: rare
// Needs: a scalable axis `[1]`
// Compilers: 19 shows it; 21 shows it; 22 shows it; main shows it
// Input: %x = [0x00000002, 0x00000002]
// Right: the source gives 0x00000004
// Wrong: the target gives 0x00000002
// Guard: before line 724: if (reductionOp.getSourceVectorType().isScalable() || reductionOp.isMasked()) return failure();
// Upstream: no report found

// CHECK-LABEL: func.func @ElideSingleElementReduction__matchAndRewrite
// CHECK: vector.reduction
// CHECK: {{^}}  }
func.func @ElideSingleElementReduction__matchAndRewrite(%x: vector<[1]xf32>) -> f32 {
  %0 = "vector.reduction"(%x) <{kind = #vector.kind<add>}> : (vector<[1]xf32>) -> (f32)
  return %0 : f32
}

// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: ElideSingleElementReduction::matchAndRewrite
// Without guard: none
// Fault: miscompile: the target must equal the source; got 0x00000002 for 0x00000004
// Checked against the models of: 21
// Cause: A scalable axis of size `[1]` is taken for one lane, so the others are dropped from the reduction.
// Where: ElideSingleElementReduction::matchAndRewrite, lib/Dialect/Vector/IR/VectorOps.cpp
// Reproduced on: 19, 21, 22, main
// Guard: before line 724: if (reductionOp.getSourceVectorType().isScalable() || reductionOp.isMasked()) return failure();
// Upstream: no report found
// %x = [0x00000002, 0x00000002]
// the source gives 0x00000004
// the target gives 0x00000002

// CHECK-LABEL: func.func @ElideSingleElementReduction__matchAndRewrite
// CHECK: vector.reduction
// CHECK: {{^}}  }
func.func @ElideSingleElementReduction__matchAndRewrite(%x: vector<[1]xf32>) -> f32 {
  %0 = "vector.reduction"(%x) <{kind = #vector.kind<add>}> : (vector<[1]xf32>) -> (f32)
  return %0 : f32
}

// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: ElideUnitDimsInMultiDimReduction::matchAndRewrite
// Without guard: none
// Fault: miscompile: the target must equal the source; got 3 for 2
// Checked against the models of: 21
// Title: A masked `vector.multi_reduction` over unit axes gives the source in a lane that is masked off
// Cause: The accumulator and the source change places in the `select`, so a lane that is masked off gives the source.
// Where: ElideUnitDimsInMultiDimReduction::matchAndRewrite, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 rejects the input; 21 shows it; 22 shows it; main shows it
// Input: %x = [3], %y = [false]
// Right: the source gives 2
// Wrong: the target gives 3
// Guard: before line 573: if (reductionOp.isMasked() || reductionOp.getSourceVectorType().isScalable() || reductionOp.getReductionDims().empty()) return failure();
// Upstream: no report found

// CHECK-LABEL: func.func @ElideUnitDimsInMultiDimReduction__matchAndRewrite
// CHECK: vector.mask
// CHECK: {{^}}  }
func.func @ElideUnitDimsInMultiDimReduction__matchAndRewrite(%x: vector<1xi8>, %y: vector<1xi1>) -> i8 {
  %c2 = arith.constant 2 : i8
  %1 = vector.mask %y {
    %0 = "vector.multi_reduction"(%x, %c2) <{kind = #vector.kind<add>, reduction_dims = array<i64: 0>}> : (vector<1xi8>, i8) -> (i8)
    vector.yield %0 : i8
  } : vector<1xi1> -> (i8)
  return %1 : i8
}

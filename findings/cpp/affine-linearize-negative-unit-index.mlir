// RUN: mlir-opt %s --canonicalize --mlir-print-op-generic | mlir-opt | FileCheck %s

// Format: 2
// Rule: DropLinearizeUnitComponentsIfDisjointOrZero::matchAndRewrite
// Without guard: none
// Fault: miscompile: the target must equal the source; got 0 for -2
// Checked against the models of: 21
// Title: `affine.linearize_index disjoint` drops a negative first index with a basis of 1
// Cause: Under `disjoint`, an index with a basis of 1 is taken to be 0, though the first may be negative.
// Where: DropLinearizeUnitComponentsIfDisjointOrZero::matchAndRewrite, lib/Dialect/Affine/IR/AffineOps.cpp
// Likelihood: rare
// Needs: a negative index
// Compilers: 19 rejects the input; 21 shows it; 22 shows it; main shows it
// Input: %x = -2, %y = 0
// Right: the source gives -2
// Wrong: the target gives 0
// Guard: before line 5215: if (op.hasOuterBound() && op.getDisjoint()) return failure();
// Upstream: no report found

// CHECK-LABEL: func.func @DropLinearizeUnitComponentsIfDisjointOrZero__matchAndRewrite
// CHECK-NOT: .constant 0{{( : index)?}}{{[[:space:]]+(%[^=]*= )?}}return
// CHECK: {{^}}  }
func.func @DropLinearizeUnitComponentsIfDisjointOrZero__matchAndRewrite(%x: index, %y: index) -> index {
  %0 = "affine.linearize_index"(%x, %y) <{static_basis = array<i64: 1, 1>, disjoint, operandSegmentSizes = array<i32: 2, 0>}> : (index, index) -> (index)
  return %0 : index
}

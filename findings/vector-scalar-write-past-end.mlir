// RUN: mlir-opt %s --test-scalar-vector-transfer-lowering
// Fault: miscompile: the target is undefined: an access is out of bounds, in memref.store
// Title: A `transfer_write` of one lane becomes a store though it may be out of bounds
// Cause: A transfer_write of one lane becomes a store even if it is not in_bounds, so a write that was skipped goes out of bounds.
// Where: RewriteScalarWrite, lib/Dialect/Vector/Transforms/VectorTransferOpTransforms.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Input: %m = [2, 3], %i = 2, %v = [4]
// Right: the source returns
// Wrong: the target is undefined: an access is out of bounds, in memref.store
// Guard: Rewrite only a write that is `in_bounds`.
// Upstream: no report found

func.func @f(%m: memref<?xi32>, %i: index, %v: vector<1xi32>) {
  vector.transfer_write %v, %m[%i] : vector<1xi32>, memref<?xi32>
  return
}

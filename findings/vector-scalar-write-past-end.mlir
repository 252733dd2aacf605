// RUN: mlir-opt %s --test-scalar-vector-transfer-lowering
// Fault: A transfer_write of one lane becomes a store even if it is not in_bounds, so a write that was skipped goes out of bounds.
// Where: RewriteScalarWrite, lib/Dialect/Vector/Transforms/VectorTransferOpTransforms.cpp
// Runner: none, since the difference is undefined behaviour.
// Upstream: no report found

func.func @f(%m: memref<?xi32>, %i: index, %v: vector<1xi32>) {
  vector.transfer_write %v, %m[%i] : vector<1xi32>, memref<?xi32>
  return
}

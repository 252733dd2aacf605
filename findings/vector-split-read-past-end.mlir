// RUN: mlir-opt %s --transform-interpreter
// Fault: Splitting a transfer with a copy makes a subview of a negative size if the transfer starts past the end, as it may.
// Where: createSubViewIntersection, lib/Dialect/Vector/Transforms/VectorTransferSplitRewritePatterns.cpp
// Runner: none, since the difference is undefined behaviour.
// Upstream: no report found

func.func @f(%m: memref<?xi32>, %pad: i32) -> vector<2xi32> {
  %c3 = arith.constant 3 : index
  %r = vector.transfer_read %m[%c3], %pad : memref<?xi32>, vector<2xi32>
  return %r : vector<2xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "linalg-copy"
    } : !transform.any_op
    transform.yield
  }
}

// RUN: mlir-opt %s --transform-interpreter
// Fault: miscompile: the target is undefined: memref.subview is given a negative size, in memref.subview
// Title: Splitting a transfer that starts past the end makes a subview of negative size
// Cause: Splitting a transfer with a copy makes a subview of a negative size if the transfer starts past the end, as it may.
// Where: createSubViewIntersection, lib/Dialect/Vector/Transforms/VectorTransferSplitRewritePatterns.cpp
// Likelihood: rare
// Needs: a transfer that starts past the end
// Compilers: 19 shows it; 22 shows it; main is undecided
// Input: %m = [2, 3], %pad = 3
// Right: the source gives [3, 3]
// Wrong: the target is undefined: memref.subview is given a negative size, in memref.subview
// Guard: Clamp the size of the copy at 0, and its offset to the source.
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
      // The strategy is linalg-copy, which releases spell in different ways.
      "transform.apply_patterns.vector.split_transfer_full_partial"() <{split_transfer_strategy = 2 : i32}> : () -> ()
    } : !transform.any_op
    transform.yield
  }
}

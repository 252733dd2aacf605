// RUN: mlir-opt %s --transform-interpreter
// Fault: Splitting a transfer_write with a copy applies its indices to the temporary, and not to the destination, so a partial write is misplaced.
// Where: createSubViewIntersection, lib/Dialect/Vector/Transforms/VectorTransferSplitRewritePatterns.cpp
// Runner: on m = [2, 3] and v = [3, 4], the source prints 2 for m[0] and the target 4.
// Upstream: no report found

func.func @f(%m: memref<2xi32>, %v: vector<2xi32>) {
  %c1 = arith.constant 1 : index
  vector.transfer_write %v, %m[%c1] : vector<2xi32>, memref<2xi32>
  return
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

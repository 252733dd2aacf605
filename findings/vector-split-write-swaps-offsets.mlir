// RUN: mlir-opt %s --transform-interpreter
// Fault: miscompile: the buffer of argument 0 at [0] is 2 in the source, and 4 in the target
// Title: Splitting a `transfer_write` with `linalg-copy` writes to the wrong place
// Cause: Splitting a transfer_write with a copy applies its indices to the temporary, and not to the destination, so a partial write is misplaced.
// Where: createSubViewIntersection, lib/Dialect/Vector/Transforms/VectorTransferSplitRewritePatterns.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %m = [2, 3], %v = [3, 4]
// Right: the source leaves [2, 3] in the buffer of argument 0, then returns
// Wrong: the target leaves [4, 3] in the buffer of argument 0, then returns
// Runner: on m = [2, 3] and v = [3, 4], the source prints 2 for m[0] and the target 4.
// Guard: For a write, put the indices on the destination, and zeros on the temporary.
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
      // The strategy is linalg-copy, which releases spell in different ways.
      "transform.apply_patterns.vector.split_transfer_full_partial"() <{split_transfer_strategy = 2 : i32}> : () -> ()
    } : !transform.any_op
    transform.yield
  }
}

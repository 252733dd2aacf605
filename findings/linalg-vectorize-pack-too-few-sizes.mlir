// RUN: mlir-opt %s --transform-interpreter
// Fault: invalid-ir: the pass builds invalid IR: 'vector.shape_cast' op has different number of elements at source (0) and result (2)
// Title: Vectorizing `linalg.pack` with too few vector sizes builds invalid IR
// Cause: Vectorizing a linalg.pack with sizes for its outer axes alone is not refused, and crashes or builds invalid IR.
// Where: vectorizeAsTensorPackOp, lib/Dialect/Linalg/Transforms/Vectorization.cpp
// Likelihood: rare
// Needs: too few vector sizes
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Right: the pass fails with a diagnostic
// Wrong: the pass builds invalid IR: 'vector.shape_cast' op has different number of elements at source (0) and result (2)
// Guard: Fail unless there is a vector size for each axis of the result.
// Upstream: no report found

func.func @f(%a: tensor<4xi32>, %init: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %init : tensor<4xi32> -> tensor<2x2xi32>
  return %r : tensor<2x2xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.pack"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %op vector_sizes [2] : !transform.any_op
    transform.yield
  }
}

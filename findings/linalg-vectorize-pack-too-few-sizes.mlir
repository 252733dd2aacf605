// RUN: mlir-opt %s --transform-interpreter
// Fault: Vectorizing a linalg.pack with sizes for its outer axes alone is not refused, and crashes or builds invalid IR.
// Where: vectorizeAsTensorPackOp, lib/Dialect/Linalg/Transforms/Vectorization.cpp
// Runner: none, since the output is invalid IR.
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

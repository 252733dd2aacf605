// RUN: mlir-opt %s --transform-interpreter
// Fault: The code that computes two tile sizes divides by the number of tiles, which is zero when a dynamic dimension is empty.
// Where: computeMultiTileSizes, lib/Dialect/Linalg/Transforms/Tiling.cpp
// Runner: none, since the difference is undefined behaviour.
// Upstream: no report found

func.func @f(%x: i32, %init: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.fill ins(%x : i32) outs(%init : tensor<?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> !transform.any_op
    %sizes:3 = transform.structured.multitile_sizes %op {dimension = 0, target_size = 4}
      : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

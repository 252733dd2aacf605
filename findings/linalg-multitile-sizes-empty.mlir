// RUN: mlir-opt %s --transform-interpreter
// Fault: miscompile: the target is undefined: a divisor is poison or not positive, in affine.apply
// Title: `multitile_sizes` divides by zero on an empty dimension
// Cause: The code that computes two tile sizes divides by the number of tiles, which is zero when a dynamic dimension is empty.
// Where: computeMultiTileSizes, lib/Dialect/Linalg/Transforms/Tiling.cpp
// Likelihood: rare
// Needs: empty
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %x = 2, %init = a tensor of shape 0
// Right: the source gives a tensor of shape 0
// Wrong: the target is undefined: a divisor is poison or not positive, in affine.apply
// Guard: Take the number of tiles to be at least 1.
// Upstream: no report found

func.func @f(%x: i32, %init: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.fill ins(%x : i32) outs(%init : tensor<?xi32>) -> tensor<?xi32>
  return %r : tensor<?xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> !transform.any_op
    %sizes:3 = "transform.structured.multitile_sizes"(%op) <{dimension = 0, target_size = 4}>
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

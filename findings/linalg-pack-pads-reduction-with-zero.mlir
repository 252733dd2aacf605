// RUN: mlir-opt %s --transform-interpreter
// Fault: miscompile: result 0 is 72 in the source, and 0 in the target
// Title: `structured.pack` pads every reduction with zeros, so a product becomes 0
// Cause: Packing pads a reduced dimension with zeros whatever the reduction is, so a product becomes 0 and a sum of -0.0 becomes +0.0.
// Where: linalg::pack, lib/Dialect/Linalg/Transforms/Transforms.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %a = [2, 3, 4], %init = 3
// Right: the source gives 72
// Wrong: the target gives 0
// Runner: on a = [2, 3, 4] and init = 3, the source prints 72 and the target, after transform.structured.lower_pack, 0.
// Guard: Pad a reduced dimension with a value that leaves the reduction alone, and fail if none is known.
// Upstream: no report found

func.func @f(%a: tensor<3xi32>, %init: tensor<i32>) -> tensor<i32> {
  %r = linalg.reduce { arith.muli } ins(%a : tensor<3xi32>) outs(%init : tensor<i32>) dimensions = [0]
  return %r : tensor<i32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.reduce"]} in %root : (!transform.any_op) -> !transform.any_op
    %packed = transform.structured.pack %op packed_sizes = [2] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

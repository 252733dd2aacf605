// RUN: mlir-opt %s --transform-interpreter
// Fault: miscompile: the target is undefined: vector.gather is out of bounds, in vector.gather
// Title: Vectorizing `tensor.extract` gathers across the end of a row
// Cause: A tensor.extract becomes a vector.gather whose flat index runs past the end of a row, which is undefined and goes wrong if the rows have gaps.
// Where: calculateGatherOffset, lib/Dialect/Linalg/Transforms/Vectorization.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %a = [[2, 3, 4], [5, 6, 7]], %init = [3, 4]
// Right: the source gives [2, 6]
// Wrong: the target is undefined: vector.gather is out of bounds, in vector.gather
// Runner: on a = [[2, 3, 4], [5, 6, 7]], the source prints 6 at [1] and the target 5.
// Guard: Gather from a source that is collapsed to one axis, or only within its innermost axis.
// Upstream: https://github.com/llvm/llvm-project/pull/194395

func.func @f(%a: tensor<2x3xi32>, %init: tensor<2xi32>) -> tensor<2xi32> {
  %left = tensor.extract_slice %a[0, 0] [2, 2] [1, 1] : tensor<2x3xi32> to tensor<2x2xi32>
  %diagonal = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%init : tensor<2xi32>) {
  ^bb0(%old: i32):
    %i = linalg.index 0 : index
    %x = tensor.extract %left[%i, %i] : tensor<2x2xi32>
    linalg.yield %x : i32
  } -> tensor<2xi32>
  return %diagonal : tensor<2xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    "transform.structured.vectorize"(%op) <{vectorize_nd_extract}> : (!transform.any_op) -> ()
    transform.yield
  }
}

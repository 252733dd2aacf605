// RUN: mlir-opt %s --transform-interpreter
// Fault: crash: the compiler crashes: SIGSEGV
// Title: Tiling a linalg op crashes if an axis that is not tiled has the size 0
// Cause: A tile size of 0 is taken to mean an axis that is not tiled, and its bound is looked up instead. The tiling interface passes real sizes and no bounds, so an empty axis reads past an empty list.
// Where: computeTileSizes, lib/Dialect/Linalg/Utils/Utils.cpp
// Likelihood: rare
// Needs: empty
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: the compiler crashes: SIGSEGV
// Guard: Take the sizes as they are if no bounds are given.
// Upstream: no report found

func.func @f(%in: tensor<2x0xf32>, %out: tensor<2x0xf32>) -> tensor<2x0xf32> {
  %0 = linalg.copy ins(%in : tensor<2x0xf32>) outs(%out : tensor<2x0xf32>) -> tensor<2x0xf32>
  return %0 : tensor<2x0xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["linalg.copy"]} in %root : (!transform.any_op) -> !transform.any_op
    %tiled, %loop = transform.structured.tile_using_forall %0 num_threads [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

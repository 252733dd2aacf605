// RUN: mlir-opt %s --transform-interpreter
// Fault: miscompile: result 0 at [2] is 2 in the source, and 5 in the target
// Title: `fuse_into_containing_op` loses the producer's values where the `scf.forall` writes nothing
// Cause: A producer of a forall's shared output is fused into the loop and bypassed, so elements that no iteration writes lose its values.
// Where: tileAndFuseFirstExtractUseThroughContainingOpBlockArgument, lib/Dialect/Linalg/TransformOps/LinalgTransformOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %x = 2, %init = [3, 4, 5]
// Right: the source gives [2, 2, 2]
// Wrong: the target gives [2, 2, 5]
// Runner: on x = 2 and init = [3, 4, 5], the source prints 2 at [2] and the target 5.
// Guard: Bypass the producer only if the loop writes all of the shared output.
// Upstream: no report found

func.func @f(%x: i32, %init: tensor<3xi32>) -> tensor<3xi32> {
  %filled = linalg.fill ins(%x : i32) outs(%init : tensor<3xi32>) -> tensor<3xi32>
  %r = scf.forall (%i) in (2) shared_outs(%out = %filled) -> tensor<3xi32> {
    %part = tensor.extract_slice %out[%i] [1] [1] : tensor<3xi32> to tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xi32> into tensor<3xi32>
    }
  }
  return %r : tensor<3xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.fill"]} in %root : (!transform.any_op) -> !transform.any_op
    %loop = transform.structured.match ops{["scf.forall"]} in %root : (!transform.any_op) -> !transform.any_op
    %fused:2 = transform.structured.fuse_into_containing_op %op into %loop
      : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}

// RUN: mlir-opt %s --transform-interpreter
// Fault: invalid-ir: the pass builds invalid IR: 'linalg.matmul' op unexpected result less than 0 at expression #1 in (d0, d1, d2) -> (d0, d2)
// Title: `structured.pad` takes a negative upper bound for a static size
// Cause: The constant upper bound of a dynamic size becomes the padded size, without a test of its sign.
// Where: PaddedShape::initialize, lib/Dialect/Linalg/Transforms/Padding.cpp
// Likelihood: contrived
// Needs: undefined-source, a negative size
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the pass gives valid IR
// Wrong: it builds a `linalg.matmul` of `tensor<4x-1xf32>`
// Guard: Fail if the bound is negative.
// Upstream: no report found

func.func @f(%arg0: tensor<2x2xf32>, %arg1: tensor<2x2xf32>, %arg2: index, %arg3: index, %arg4: index, %arg5: tensor<4x5xf32>) -> tensor<4x5xf32> {
  %0 = affine.min affine_map<()[s0] -> (-s0 + 12, -1)>()[%arg4]
  %extracted_slice = tensor.extract_slice %arg0[%arg2, %arg4] [4, %0] [1, 1] : tensor<2x2xf32> to tensor<4x?xf32>
  %extracted_slice_0 = tensor.extract_slice %arg1[%arg4, %arg3] [%0, 5] [1, 1] : tensor<2x2xf32> to tensor<?x5xf32>
  %1 = linalg.matmul ins(%extracted_slice, %extracted_slice_0 : tensor<4x?xf32>, tensor<?x5xf32>) outs(%arg5 : tensor<4x5xf32>) -> tensor<4x5xf32>
  return %1 : tensor<4x5xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["linalg.matmul"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %padded, %pad, %copy = "transform.structured.pad"(%0) <{nofold_flags = [1, 1, 1], padding_dimensions = [0, 1, 2], padding_values = [0.000000e+00 : f32, 0.000000e+00 : f32, 0.000000e+00 : f32]}> : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

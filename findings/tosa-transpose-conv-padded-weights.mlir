// RUN: mlir-opt %s --tosa-optional-decompositions
// Fault: A transpose_conv2d with a stride gets weights padded with zeros, so an infinite input puts NaN into results that it has no part in.
// Where: TransposeConvStridedConverter, lib/Dialect/Tosa/Transforms/TosaDecomposeTransposeConv.cpp
// Runner: on x = [inf, 2], the target prints -nan where the result is the bias alone. The source has no other lowering.
// Upstream: no report found

func.func @f(%x: tensor<1x1x2x1xf32>, %w: tensor<1x1x1x1xf32>, %bias: tensor<1xf32>) -> tensor<1x1x3x1xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %r = tosa.transpose_conv2d %x, %w, %bias, %zero, %zero
    {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 2>}
    : (tensor<1x1x2x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x3x1xf32>
  return %r : tensor<1x1x3x1xf32>
}

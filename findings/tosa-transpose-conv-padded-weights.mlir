// RUN: mlir-opt %s --tosa-optional-decompositions
// Fault: miscompile: result 0 at [0, 0, 1, 0] is 2.0 in the source, and NaN in the target
// Title: Decomposing a strided `tosa.transpose_conv2d` spreads NaN from an infinite input
// Cause: A transpose_conv2d with a stride gets weights padded with zeros, so an infinite input puts NaN into results that it has no part in.
// Where: TransposeConvStridedConverter, lib/Dialect/Tosa/Transforms/TosaDecomposeTransposeConv.cpp
// Likelihood: rare
// Needs: non-finite
// Compilers: 19 rejects the input; 22 shows it; main lacks the pass
// Input: %x = [[[[inf], [2.0]]]], %w = [[[[2.0]]]], %bias = [2.0]
// Right: the source gives [[[[inf], [2.0], [6.0]]]]
// Wrong: the target gives [[[[inf], [NaN], [6.0]]]]
// Runner: on x = [inf, 2], the target prints -nan where the result is the bias alone. The source has no other lowering.
// Guard: For floats, decompose only if the weights need no padding.
// Upstream: no report found

func.func @f(%x: tensor<1x1x2x1xf32>, %w: tensor<1x1x1x1xf32>, %bias: tensor<1xf32>) -> tensor<1x1x3x1xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %r = "tosa.transpose_conv2d"(%x, %w, %bias, %zero, %zero)
    {acc_type = f32, out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 2>}
    : (tensor<1x1x2x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x3x1xf32>
  return %r : tensor<1x1x3x1xf32>
}

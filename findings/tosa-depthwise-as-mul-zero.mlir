// RUN: mlir-opt %s --tosa-optional-decompositions
// Fault: miscompile: result 0 at [0, 0, 0, 0] is 0.0 in the source, and -0.0 in the target
// Title: Decomposing a 1x1 `tosa.depthwise_conv2d` can give -0.0 for +0.0
// Cause: A 1x1 depthwise_conv2d becomes a product plus the bias, without the +0.0 that its sum starts at, so it can give -0.0.
// Where: DepthwiseConv2DIsMul, lib/Dialect/Tosa/Transforms/TosaDecomposeDepthwise.cpp
// Likelihood: rare
// Needs: signed-zero
// Compilers: 19 rejects the input; 22 shows it; main lacks the pass
// Input: %x = [[[[-0.0]]]]
// Right: the source gives [[[[0.0]]]]
// Wrong: the target gives [[[[-0.0]]]]
// Runner: on x = -0, the source prints 0 and the target -0.
// Guard: For floats, add +0.0 to the product.
// Upstream: no report found

func.func @f(%x: tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %w = "tosa.const"() {values = dense<2.0> : tensor<1x1x1x1xf32>} : () -> tensor<1x1x1x1xf32>
  %bias = "tosa.const"() {values = dense<-0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %r = "tosa.depthwise_conv2d"(%x, %w, %bias, %zero, %zero)
    {acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
    : (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
  return %r : tensor<1x1x1x1xf32>
}

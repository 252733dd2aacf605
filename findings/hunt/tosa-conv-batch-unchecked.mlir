// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(tosa-to-linalg-named))"
// Fault: invalid-ir: the pass builds invalid IR: 'linalg.depthwise_conv_2d_nhwc_hwcm' op inferred input/output operand #2 has shape's dimension #0 to be 2, but found 1
// Title: A `tosa.depthwise_conv2d` whose result has another batch size passes its verifier, and is lowered to invalid IR
// Cause: The verifier checks the height and width of the result, but not its batch size, while that of the linalg op does.
// Where: verifyConvOpErrorIf, lib/Dialect/Tosa/IR/TosaOps.cpp
// Likelihood: contrived
// Needs: a result whose batch size differs from that of the input
// Compilers: 19 rejects the input; 22 shows it; main lacks the pass
// Right: the verifier rejects the input
// Wrong: the linalg op has the batch sizes 2 and 1
// Guard: Verify that the input and the result have the same batch size.
// Upstream: no report found

func.func @f(%x: tensor<2x1x1x1xf32>, %weights: tensor<1x1x1x1xf32>, %bias: tensor<1xf32>) -> tensor<1x1x1x1xf32> {
  %zero = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %0 = "tosa.depthwise_conv2d"(%x, %weights, %bias, %zero, %zero) <{acc_type = f32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}> : (tensor<2x1x1x1xf32>, tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
  return %0 : tensor<1x1x1x1xf32>
}

// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 at [0] is -0.0 in the source, and 0.0 in the target
// Title: Merging two `tosa.clamp` ops takes bounds of -0.0 and +0.0 to be equal
// Cause: The new bounds are chosen by a comparison in which the zeros are equal, so the outer +0.0 wins over the inner -0.0. The lowering orders -0.0 below +0.0.
// Where: ClampClampOptimization, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Likelihood: rare
// Needs: signed-zero
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Input: %arg0 = [2.0]
// Right: the source gives [-0.0]
// Wrong: the target gives [0.0]
// Runner: the source prints -0 and the target 0.
// Guard: Choose the bounds with `llvm::minimum` and `llvm::maximum`.
// Upstream: no report found

func.func @f(%arg0: tensor<1xf32>) -> tensor<1xf32> {
  %0 = "tosa.clamp"(%arg0) <{max_val = -0.000000e+00 : f32, min_val = -6.000000e+00 : f32}> : (tensor<1xf32>) -> tensor<1xf32>
  %1 = "tosa.clamp"(%0) <{max_val = 0.000000e+00 : f32, min_val = -2.000000e+00 : f32}> : (tensor<1xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}

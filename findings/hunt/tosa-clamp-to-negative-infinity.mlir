// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 at [0] is -inf in the source, and 2.0 in the target
// Title: A `tosa.clamp` whose upper bound is -inf is dropped
// Cause: The test for a clamp without bounds asks whether the upper one is infinite, and not for its sign.
// Where: ClampIsNoOp, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Likelihood: contrived
// Needs: non-finite, an upper bound of -inf
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Input: %x = [2.0]
// Right: the source gives [-inf]
// Wrong: the target gives [2.0]
// Runner: the source prints -inf and the target 2.
// Guard: Ask for a positive infinity.
// Upstream: no report found

func.func @f(%x: tensor<1xf32>) -> tensor<1xf32> {
  %r = "tosa.clamp"(%x) <{min_val = 0xFF800000 : f32, max_val = 0xFF800000 : f32}> : (tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}

// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 at [0] is -inf in the source, and NaN in the target
// Title: A `tosa.clamp` without bounds is dropped though it ignores NaNs
// Cause: A clamp from -inf to +inf is taken to do nothing. With `nan_mode = IGNORE` it turns a NaN into its lower bound.
// Where: ClampIsNoOp, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Likelihood: rare
// Needs: non-finite, `nan_mode = IGNORE`
// Compilers: 19 rejects the input; 22 shows it; main does not show it
// Input: %x = [NaN]
// Right: the source gives [-inf]
// Wrong: the target gives [NaN]
// Runner: the source prints -inf and the target nan.
// Guard: Drop a float clamp only if it propagates NaNs.
// Upstream: no report found

func.func @f(%x: tensor<1xf32>) -> tensor<1xf32> {
  %r = "tosa.clamp"(%x) <{min_val = 0xFF800000 : f32, max_val = 0x7F800000 : f32, nan_mode = #tosa.nan_mode<IGNORE>}> : (tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}

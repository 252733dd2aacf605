// RUN: mlir-opt %s --math-expand-ops
// Fault: miscompile: result 0 is 1e+30 in the source, and poison in the target
// Title: The expansion of `math.ceil` gives poison outside the range of `i64`
// Cause: It rounds by a conversion to `i64` and back, which is poison for a large number, an infinity or a NaN.
// Where: convertCeilOp, lib/Dialect/Math/Transforms/ExpandPatterns.cpp
// Likelihood: rare
// Needs: an operand past 2^63 or not finite
// Compilers: 19 lacks the pass; 22 shows it; main lacks the pass
// Input: %arg0 = 1e+30
// Right: the source gives 1e+30
// Wrong: the target gives poison
// Guard: Select the operand itself if it is too large to have a fraction, or is not finite.
// Upstream: https://github.com/llvm/llvm-project/issues/151786, https://github.com/llvm/llvm-project/pull/170028

func.func @f(%arg0: f32) -> f32 {
  %0 = math.ceil %arg0 : f32
  return %0 : f32
}

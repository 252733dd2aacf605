// RUN: mlir-opt %s --math-expand-ops
// Fault: miscompile: result 0 is -23.718998 in the source, and -inf in the target
// Title: The expansion of `math.asinh` gives -inf for a large negative operand
// Cause: It takes the logarithm of `x + sqrt(x * x + 1)`. For a negative `x` the two terms cancel, and the sum is 0 once the 1 is lost in rounding.
// Where: convertAsinhOp, lib/Dialect/Math/Transforms/ExpandPatterns.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 lacks the pass; 22 shows it; main lacks the pass
// Input: %arg0 = -10000000000.0
// Right: the source gives -23.718998
// Wrong: the target gives -inf
// Runner: the source prints -23.719 and the target -inf.
// Guard: Work on the absolute value, and copy the sign to the result.
// Upstream: no report found

func.func @f(%arg0: f32) -> f32 {
  %0 = math.asinh %arg0 : f32
  return %0 : f32
}

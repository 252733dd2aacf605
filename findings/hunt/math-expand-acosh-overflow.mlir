// RUN: mlir-opt %s --math-expand-ops
// Fault: miscompile: result 0 is 69.7707 in the source, and inf in the target
// Title: The expansion of `math.acosh` overflows for a large operand
// Cause: It squares the operand. That is infinite above the root of the largest float, where the right result is still small.
// Where: convertAcoshOp, lib/Dialect/Math/Transforms/ExpandPatterns.cpp
// Likelihood: rare
// Needs: an operand whose square overflows
// Compilers: 19 lacks the pass; 22 shows it; main lacks the pass
// Input: %arg0 = 1e+30
// Right: the source gives 69.7707
// Wrong: the target gives inf
// Runner: the source prints 69.7707 and the target inf.
// Guard: For a large operand, take `log(x) + log(2)`.
// Upstream: no report found

func.func @f(%arg0: f32) -> f32 {
  %0 = math.acosh %arg0 : f32
  return %0 : f32
}

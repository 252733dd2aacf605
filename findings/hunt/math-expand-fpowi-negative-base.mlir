// RUN: mlir-opt %s --math-expand-ops
// Fault: miscompile: result 0 is 1.0 in the source, and NaN in the target
// Title: The expansion of `math.fpowi` gives NaN for a negative base
// Cause: An exponent that is not constant turns the op into `math.powf`. The same pass expands that to `exp(y * log(x))`, which is meant only for a base that is not negative.
// Where: convertFPowIOp, lib/Dialect/Math/Transforms/ExpandPatterns.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 lacks the pass; 22 shows it; main lacks the pass
// Input: %arg0 = -1.0, %arg1 = 2
// Right: the source gives 1.0
// Wrong: the target gives NaN
// Runner: the source prints 1 and the target -nan.
// Guard: Raise the absolute value, and take the sign from the base and the parity of the exponent.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/issues/132202, https://github.com/llvm/llvm-project/pull/193231, https://github.com/llvm/llvm-project/pull/124402

func.func @f(%arg0: f32, %arg1: i32) -> f32 {
  %0 = math.fpowi %arg0, %arg1 : f32, i32
  return %0 : f32
}

// RUN: mlir-opt %s --test-math-algebraic-simplification
// Fault: miscompile: result 0 at [2] is inf in the source, and NaN in the target
// Title: `math.powf(x, 0.5)` becomes `sqrt` without fast-math, which is NaN at -inf
// Cause: A power with the exponent 0.5, -0.5 or 0.75 becomes square roots without any fast-math flag, which gives NaN at -inf.
// Where: PowFStrengthReduction, lib/Dialect/Math/Transforms/AlgebraicSimplification.cpp
// Likelihood: rare
// Needs: non-finite
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Input: %x = [2.0, 2.0, -inf, 3.0]
// Right: the source gives [1.4142135, 1.4142135, inf, 1.7320508]
// Wrong: the target gives [1.4142135, 1.4142135, NaN, 1.7320508]
// Runner: on a lane of -inf, the source prints inf and the target -nan.
// Guard: Rewrite only under `ninf` and `nsz`.
// Upstream: no report found

func.func @f(%x: vector<4xf32>) -> vector<4xf32> {
  %half = arith.constant dense<0.5> : vector<4xf32>
  %r = math.powf %x, %half : vector<4xf32>
  return %r : vector<4xf32>
}

// RUN: mlir-opt %s --test-math-algebraic-simplification
// Fault: A power with the exponent 0.5, -0.5 or 0.75 becomes square roots without any fast-math flag, which gives NaN at -inf.
// Where: PowFStrengthReduction, lib/Dialect/Math/Transforms/AlgebraicSimplification.cpp
// Runner: on a lane of -inf, the source prints inf and the target -nan.
// Upstream: no report found

func.func @f(%x: vector<4xf32>) -> vector<4xf32> {
  %half = arith.constant dense<0.5> : vector<4xf32>
  %r = math.powf %x, %half : vector<4xf32>
  return %r : vector<4xf32>
}

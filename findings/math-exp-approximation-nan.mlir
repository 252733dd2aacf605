// RUN: mlir-opt %s --test-math-polynomial-approximation
// Fault: The approximation of exp passes a NaN on to fptosi, so its result is poison and not NaN.
// Where: ExpApproximation, lib/Dialect/Math/Transforms/PolynomialApproximation.cpp
// Runner: none, since the difference is poison.
// Upstream: no report found

func.func @f(%x: f32) -> f32 {
  %r = math.exp %x : f32
  return %r : f32
}

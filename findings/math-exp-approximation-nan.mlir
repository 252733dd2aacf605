// RUN: mlir-opt %s --test-math-polynomial-approximation
// Fault: miscompile: result 0 is NaN in the source, and poison in the target
// Title: The approximation of `math.exp` gives poison for NaN
// Cause: The approximation of exp passes a NaN on to fptosi, so its result is poison and not NaN.
// Where: ExpApproximation, lib/Dialect/Math/Transforms/PolynomialApproximation.cpp
// Likelihood: rare
// Needs: non-finite
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Input: %x = NaN
// Right: the source gives NaN
// Wrong: the target gives poison
// Guard: Replace a NaN before the `fptosi`, and select it again at the end.
// Upstream: no report found

func.func @f(%x: f32) -> f32 {
  %r = math.exp %x : f32
  return %r : f32
}

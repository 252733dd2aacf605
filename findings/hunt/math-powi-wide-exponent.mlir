// RUN: mlir-opt %s --test-math-algebraic-simplification
// Fault: miscompile: result 0 is 0.0 in the source, and 1.0 in the target
// Title: Simplifying `math.fpowi` reads only 64 bits of its exponent
// Cause: The constant exponent is read as an `int64_t`, so 2^64 is taken for 0, and 2^127 - 1 for -1.
// Where: PowIStrengthReduction, lib/Dialect/Math/Transforms/AlgebraicSimplification.cpp
// Likelihood: contrived
// Needs: an exponent past 2^63
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Input: %x = 0.5
// Right: the source gives 0.0
// Wrong: the target gives 1.0
// Runner: the source prints 0 and the target 1.
// Guard: Leave the op alone unless its exponent fits in 64 bits.
// Upstream: no report found

func.func @f(%x: f32) -> f32 {
  %n = arith.constant 18446744073709551616 : i128
  %r = math.fpowi %x, %n : f32, i128
  return %r : f32
}

// RUN: mlir-opt %s --test-math-algebraic-simplification
// Fault: miscompile: result 0 is 0 in the source, and 1 in the target
// Title: `math.ipowi` with a negative exponent becomes a division by a power that wraps
// Cause: ipowi with a negative exponent becomes 1 / x^n, where x^n may wrap to 1, or to a divisor of zero.
// Where: PowIStrengthReduction, lib/Dialect/Math/Transforms/AlgebraicSimplification.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 does not show it; 22 shows it; main lacks the pass
// Input: %x = 127
// Right: the source gives 0
// Wrong: the target gives 1
// Runner: on x = 127, the source prints 0 and the target 1.
// Guard: Leave an integer power with a negative exponent alone.
// Upstream: https://github.com/llvm/llvm-project/pull/188783

func.func @f(%x: i8) -> i8 {
  %n = arith.constant -2 : i8
  %r = math.ipowi %x, %n : i8
  return %r : i8
}

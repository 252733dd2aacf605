// RUN: mlir-opt %s --test-math-algebraic-simplification
// Fault: ipowi with a negative exponent becomes 1 / x^n, where x^n may wrap to 1, or to a divisor of zero.
// Where: PowIStrengthReduction, lib/Dialect/Math/Transforms/AlgebraicSimplification.cpp
// Runner: on x = 127, the source prints 0 and the target 1.
// Upstream: https://github.com/llvm/llvm-project/pull/188783

func.func @f(%x: i8) -> i8 {
  %n = arith.constant -2 : i8
  %r = math.ipowi %x, %n : i8
  return %r : i8
}

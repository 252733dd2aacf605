// RUN: mlir-opt %s --test-math-algebraic-simplification
// Fault: invalid-ir: the pass builds invalid IR: type of return operand 0 ('f32') doesn't match function result type ('tensor<2xf32>') in function @f
// Title: `math.fpowi` or `ipowi` of a tensor to the power 0 becomes a scalar
// Cause: The constant 1 is built as a scalar, and is broadcast only if the result is a vector.
// Where: PowIStrengthReduction, lib/Dialect/Math/Transforms/AlgebraicSimplification.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Right: the pass gives valid IR
// Wrong: an `f32` replaces a `tensor<2xf32>`
// Guard: Build a splat for a tensor, or leave the op alone.
// Upstream: no report found

func.func @f(%arg0: tensor<2xf32>) -> tensor<2xf32> {
  %cst = arith.constant dense<0> : tensor<2xi32>
  %0 = math.fpowi %arg0, %cst : tensor<2xf32>, tensor<2xi32>
  return %0 : tensor<2xf32>
}

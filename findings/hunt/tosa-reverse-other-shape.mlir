// RUN: mlir-opt %s --canonicalize
// Fault: invalid-ir: the pass builds invalid IR: 'tosa.const' op failed to verify that all of {values, output} have same shape
// Title: `tosa.reverse` admits a result of another shape, and its fold takes the two to be equal
// Cause: The verifier compares only the ranks. A splat operand then becomes the constant of a result with other sizes.
// Where: ReverseOp::verify, lib/Dialect/Tosa/IR/TosaOps.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 19 rejects the input; 22 shows it; main no longer admits it
// Right: the verifier rejects the op
// Wrong: it builds a `tosa.const` whose values have another shape than its result
// Guard: Verify that the shapes are compatible.
// Upstream: https://github.com/llvm/llvm-project/pull/193961

func.func @f() -> tensor<1x2x2xi32> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<2x2x2xi32>}> : () -> tensor<2x2x2xi32>
  %1 = "tosa.reverse"(%0) <{axis = 0 : i32}> : (tensor<2x2x2xi32>) -> tensor<1x2x2xi32>
  return %1 : tensor<1x2x2xi32>
}

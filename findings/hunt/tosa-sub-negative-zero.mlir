// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 at [1] is 0.0 in the source, and -0.0 in the target
// Title: `tosa.sub` of -0.0 is folded away, and keeps the sign of -0.0
// Cause: A subtraction of either zero is folded to the first operand, though -0.0 - -0.0 is +0.0.
// Where: SubOp::fold, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Likelihood: rare
// Needs: signed-zero
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Input: %arg0 = [2.0, -0.0]
// Right: the source gives [2.0, 0.0]
// Wrong: the target gives [2.0, -0.0]
// Guard: For floats, fold only a subtraction of +0.0.
// Upstream: no report found

func.func @f(%arg0: tensor<2xf32>) -> tensor<2xf32> {
  %0 = "tosa.const"() <{values = dense<-0.000000e+00> : tensor<1xf32>}> : () -> tensor<1xf32>
  %1 = tosa.sub %arg0, %0 : (tensor<2xf32>, tensor<1xf32>) -> tensor<2xf32>
  return %1 : tensor<2xf32>
}

// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 at [0] is 0.0 in the source, and -0.0 in the target
// Title: `tosa.add` of +0.0 is folded away, and keeps the sign of -0.0
// Cause: x + 0.0 is folded to x, though -0.0 + 0.0 is +0.0.
// Where: AddOp::fold, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Likelihood: rare
// Needs: signed-zero
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Input: %x = [-0.0]
// Right: the source gives [0.0]
// Wrong: the target gives [-0.0]
// Runner: on x = -0, with the zero hidden from the fold, the source prints 0 and the target -0.
// Guard: For floats, fold only an addition of -0.0.
// Upstream: no report found

func.func @f(%x: tensor<1xf32>) -> tensor<1xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %r = tosa.add %x, %zero : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}

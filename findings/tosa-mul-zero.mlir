// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 at [0] is -0.0 in the source, and 0.0 in the target
// Title: `tosa.mul` by 0.0 folds to 0.0, whatever the sign or class of the other operand
// Cause: x * 0.0 is folded to 0.0, though it is -0.0 for a negative x, and NaN for an infinity or a NaN.
// Where: MulOp::fold, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Likelihood: rare
// Needs: signed-zero
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Input: %x = [-1.0]
// Right: the source gives [-0.0]
// Wrong: the target gives [0.0]
// Runner: on x = -1, with the zero hidden from the fold, the source prints -0 and the target 0.
// Guard: Fold a product with zero for integers only.
// Upstream: no report found

func.func @f(%x: tensor<1xf32>) -> tensor<1xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %r = tosa.mul %x, %zero, %shift : (tensor<1xf32>, tensor<1xf32>, tensor<1xi8>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}

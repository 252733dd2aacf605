// RUN: mlir-opt %s --canonicalize
// Fault: x + 0.0 is folded to x, though -0.0 + 0.0 is +0.0.
// Where: AddOp::fold, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Runner: on x = -0, with the zero hidden from the fold, the source prints 0 and the target -0.
// Upstream: no report found

func.func @f(%x: tensor<1xf32>) -> tensor<1xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %r = tosa.add %x, %zero : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}

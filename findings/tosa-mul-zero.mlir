// RUN: mlir-opt %s --canonicalize
// Fault: x * 0.0 is folded to 0.0, though it is -0.0 for a negative x, and NaN for an infinity or a NaN.
// Where: MulOp::fold, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Runner: on x = -1, with the zero hidden from the fold, the source prints -0 and the target 0.
// Upstream: no report found

func.func @f(%x: tensor<1xf32>) -> tensor<1xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %shift = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %r = tosa.mul %x, %zero, %shift : (tensor<1xf32>, tensor<1xf32>, tensor<1xi8>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}

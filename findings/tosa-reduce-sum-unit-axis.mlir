// RUN: mlir-opt %s --canonicalize
// Fault: A reduce_sum over an axis of size 1 is folded to its input, though the sum starts at +0.0 and so loses the sign of -0.0.
// Where: ReduceSumOp::fold, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Runner: on x = -0, with the size hidden from the fold, the source prints 0 and the target -0.
// Upstream: no report found

func.func @f(%x: tensor<1xf32>) -> tensor<1xf32> {
  %r = tosa.reduce_sum %x {axis = 0 : i32} : (tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}

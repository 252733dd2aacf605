// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 at [0] is 0.0 in the source, and -0.0 in the target
// Title: `tosa.reduce_sum` over an axis of size 1 is folded away, and keeps the sign of -0.0
// Cause: A reduce_sum over an axis of size 1 is folded to its input, though the sum starts at +0.0 and so loses the sign of -0.0.
// Where: ReduceSumOp::fold, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Likelihood: rare
// Needs: signed-zero
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %x = [-0.0]
// Right: the source gives [0.0]
// Wrong: the target gives [-0.0]
// Runner: on x = -0, with the size hidden from the fold, the source prints 0 and the target -0.
// Guard: Fold for integers only.
// Upstream: no report found

func.func @f(%x: tensor<1xf32>) -> tensor<1xf32> {
  %r = "tosa.reduce_sum"(%x) {axis = 0 : i32} : (tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}

// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(tosa-to-linalg))"
// Fault: crash: the compiler crashes: SIGSEGV
// Title: Lowering a tosa reduction crashes if its result is dynamic where its input is static
// Cause: The reduced tensor takes its sizes from the input, and is then expanded straight to the type of the result. The builder of `tensor.expand_shape` takes the static size of its source for a value.
// Where: reduceMatchAndRewriteHelper, lib/Conversion/TosaToLinalg/TosaToLinalg.cpp
// Likelihood: rare
// Needs: a result that is less static than the input
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the reduction is lowered
// Wrong: the compiler crashes
// Guard: Expand to the sizes of the input, and cast to the type of the result.
// Upstream: no report found

func.func @f(%x: tensor<2x3xi32>) -> tensor<1x?xi32> {
  %0 = "tosa.reduce_max"(%x) <{axis = 0 : i32}> : (tensor<2x3xi32>) -> tensor<1x?xi32>
  return %0 : tensor<1x?xi32>
}

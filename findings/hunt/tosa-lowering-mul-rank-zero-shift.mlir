// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(tosa-to-linalg))"
// Fault: crash: the compiler crashes: SIGSEGV
// Title: Lowering a `tosa.mul` of rank 0 crashes if its shift is not constant
// Cause: Such a shift is broadcast along with the operands, though it has rank 1 and they have rank 0. A higher rank or a constant shift is lowered. In 21.1.8 the shift is not yet among the operands that are broadcast.
// Where: getBroadcastableOperands, lib/Conversion/TosaToLinalg/TosaToLinalg.cpp
// Likelihood: rare
// Needs: rank 0, a shift that is not constant
// Compilers: 19 rejects the input; 22 shows it; main does not show it
// Right: the pass gives valid IR
// Wrong: the compiler crashes
// Guard: Read the shift as a scalar, apart from the operands that are broadcast.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/155197

func.func @f(%arg0: tensor<1xi8>, %arg1: tensor<f32>, %arg2: tensor<f32>) -> tensor<f32> {
  %0 = tosa.mul %arg2, %arg1, %arg0 : (tensor<f32>, tensor<f32>, tensor<1xi8>) -> tensor<f32>
  return %0 : tensor<f32>
}

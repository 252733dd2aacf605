// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(tosa-to-linalg))"
// Fault: crash: the compiler crashes: SIGSEGV
// Title: Lowering `tosa.negate` crashes if just one of its zero points is constant
// Cause: The body of the generic is built for two constant zero points or for none, and crashes on one of each. In 21.1.8 both must be constant.
// Where: createLinalgBodyCalculationForElementwiseOp, lib/Conversion/TosaToLinalg/TosaToLinalg.cpp
// Likelihood: rare
// Needs: a zero point that is not constant
// Compilers: 19 rejects the input; 22 shows it; main does not show it
// Right: the pass gives valid IR
// Wrong: the compiler crashes
// Guard: Pass both zero points to the body unless both are constant.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/158782

func.func @f(%arg0: tensor<1xi32>, %arg1: tensor<2xi32>) -> tensor<2xi32> {
  %0 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = tosa.negate %arg1, %arg0, %0 : (tensor<2xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}

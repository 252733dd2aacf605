// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(tosa-to-linalg))"
// Fault: crash: the compiler crashes: SIGSEGV
// Title: Lowering `tosa.rescale` loses a constant shift beside a multiplier that is not constant
// Cause: The values of the shift and the multiplier are read only if both are constant. A lone constant becomes a tensor without elements, indexed by the last loop. At rank 0 there is no such loop, and the compiler crashes. In 21.1.8 both must be constant.
// Where: RescaleConverter, lib/Conversion/TosaToLinalg/TosaToLinalg.cpp
// Likelihood: rare
// Needs: a multiplier that is not constant
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Right: the pass gives valid IR
// Wrong: the compiler crashes
// Guard: Read the values of each constant on its own.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/155967

func.func @f(%arg0: tensor<i8>, %arg1: tensor<1xi16>, %arg2: tensor<1xi8>, %arg3: tensor<1xi8>) -> tensor<i8> {
  %0 = "tosa.const"() <{values = dense<46> : tensor<1xi8>}> : () -> tensor<1xi8>
  %1 = "tosa.rescale"(%arg0, %arg1, %0, %arg3, %arg2) <{input_unsigned = true, output_unsigned = false, per_channel = false, rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>, scale32 = false}> : (tensor<i8>, tensor<1xi16>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<i8>
  return %1 : tensor<i8>
}

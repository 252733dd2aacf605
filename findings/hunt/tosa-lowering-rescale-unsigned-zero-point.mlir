// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(tosa-to-linalg))"
// Fault: miscompile: result 0 at [0] is -1 in the source, and 1 in the target
// Title: Lowering `tosa.rescale` extends an unsigned zero point with its sign
// Cause: A zero point that is not constant is extended by its type alone, whatever `input_unsigned` and `output_unsigned` say. So 255 is read as -1, while the same number as a constant is read as 255. In 21.1.8 it must be constant.
// Where: RescaleConverter, lib/Conversion/TosaToLinalg/TosaToLinalg.cpp
// Likelihood: rare
// Needs: an unsigned zero point that is not constant
// Compilers: 19 rejects the input; 22 shows it; main is undecided
// Input: %arg0 = [2], %arg1 = [2, 2], %arg2 = [-1], %arg3 = [2]
// Right: the source gives [-1, -1]
// Wrong: the target gives [1, 1]
// Guard: Extend the zero point with zeros if its side is unsigned.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/138313, https://github.com/llvm/llvm-project/pull/155967

func.func @f(%arg0: tensor<1xi16>, %arg1: tensor<2xi8>, %arg2: tensor<1xi8>, %arg3: tensor<1xi8>) -> tensor<2xi8> {
  %0 = "tosa.rescale"(%arg1, %arg0, %arg3, %arg2, %arg2) <{input_unsigned = false, output_unsigned = true, per_channel = false, rounding_mode = #tosa.rounding_mode<SINGLE_ROUND>, scale32 = false}> : (tensor<2xi8>, tensor<1xi16>, tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  return %0 : tensor<2xi8>
}

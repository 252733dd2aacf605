// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 at [0] is -127 in the source, and -128 in the target
// Title: Two `tosa.negate` ops cancel, though the first saturates
// Cause: The negation of the least integer is clipped to the greatest, so a second one does not bring it back.
// Where: NegateOp::fold, lib/Dialect/Tosa/IR/TosaCanonicalizations.cpp
// Likelihood: rare
// Needs: the least signed value
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Input: %x = [-128]
// Right: the source gives [-127]
// Wrong: the target gives [-128]
// Guard: Fold only for floats.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/170622

func.func @f(%x: tensor<1xi8>) -> tensor<1xi8> {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %n = tosa.negate %x, %zero, %zero : (tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1xi8>
  %r = tosa.negate %n, %zero, %zero : (tensor<1xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1xi8>
  return %r : tensor<1xi8>
}

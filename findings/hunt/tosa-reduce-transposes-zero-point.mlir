// RUN: mlir-opt %s --tosa-reduce-transposes
// Fault: invalid-ir: the pass builds invalid IR: 'tosa.negate' op operand #1 must be tosa-conformant unranked tensor of unsigned integer or signless integer or floating-point values or tosa-conformant scalar tensor
// Title: `--tosa-reduce-transposes` transposes the zero points of `tosa.negate`
// Cause: Every operand of an elementwise op is permuted, though a zero point has rank 1 whatever the rank of the op. The permutation then reads past its shape, and the new constant gets an arbitrary size.
// Where: TosaReduceTransposes::collectFanIn, lib/Dialect/Tosa/Transforms/TosaReduceTransposes.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 22 shows it; main lacks the pass
// Right: the transposes cancel, and the zero points stay
// Wrong: a zero point gets a size that was read from beyond its shape
// Guard: Leave the zero points of `tosa.negate` alone, as is done for the shift of `tosa.mul`.
// Upstream: no report found

func.func @f(%x: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %0 = "tosa.transpose"(%x) <{perms = array<i32: 1, 0>}> : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %1 = "tosa.negate"(%0, %zero, %zero) : (tensor<3x2xi32>, tensor<1xi32>, tensor<1xi32>) -> tensor<3x2xi32>
  %2 = "tosa.transpose"(%1) <{perms = array<i32: 1, 0>}> : (tensor<3x2xi32>) -> tensor<2x3xi32>
  return %2 : tensor<2x3xi32>
}

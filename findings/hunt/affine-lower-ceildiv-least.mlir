// RUN: mlir-opt %s --lower-affine
// Fault: miscompile: result 0 is -4611686018427387904 in the source, and 4611686018427387904 in the target
// Title: The lowering of an affine `ceildiv` gives the wrong sign for the least index
// Cause: A dividend that is not positive is negated first, which wraps for -2^63 although the quotient fits.
// Where: AffineApplyExpander::visitCeilDivExpr, lib/Dialect/Affine/Utils/Utils.cpp
// Likelihood: contrived
// Needs: huge
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %x = -9223372036854775808
// Right: the source gives -4611686018427387904
// Wrong: the target gives 4611686018427387904
// Guard: Divide without negating, and add 1 if the remainder is positive.
// Upstream: https://github.com/llvm/llvm-project/pull/215696

func.func @f(%x: index) -> index {
  %0 = affine.apply affine_map<()[s0] -> (s0 ceildiv 2)>()[%x]
  return %0 : index
}

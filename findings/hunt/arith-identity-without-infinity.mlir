// RUN: mlir-opt %s --lower-affine
// Fault: miscompile: result 0 is 2.0 in the source, and NaN in the target
// Title: A minimum or a maximum starts from NaN or zero in a float format that has no infinity
// Cause: The identity of `minimumf` and `maximumf` is taken from `APFloat::getInf`. In `f8E4M3FN` that gives a NaN, which wins against every element. In `f4E2M1FN` it gives zero.
// Where: getIdentityValueAttr, lib/Dialect/Arith/IR/ArithOps.cpp
// Likelihood: rare
// Needs: a float format without an infinity
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %x = 2.0
// Right: the source gives 2.0
// Wrong: the target gives NaN
// Guard: Take the largest number if the format has no infinity, as `useOnlyFiniteValue` does.
// Upstream: no report found

func.func @least_of_two(%x: f8E4M3FN) -> f8E4M3FN {
  %0 = affine.parallel (%i) = (0) to (2) reduce ("minimumf") -> (f8E4M3FN) {
    affine.yield %x : f8E4M3FN
  }
  return %0 : f8E4M3FN
}

// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: the buffer of argument 0 at [2] is 4 in the source, and 3 in the target
// Title: The lower bound of `mod` ignores that the dividend may pass a multiple of the modulus
// Cause: Asked for a lower bound, the code takes the dividend's lower bound for both ends of its range, so the range never seems to wrap. A term of a loop's `min` bound is then dropped as redundant.
// Where: getBoundForAffineExpr, lib/IR/AffineExpr.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %m = [2, 3, 4, 5], %v = 3
// Right: the source leaves [3, 3, 4, 5] in the buffer of argument 0, then returns
// Wrong: the target leaves [3, 3, 3, 3] in the buffer of argument 0, then returns
// Guard: Always ask for the dividend's upper bound when testing whether its range lies within one period.
// Upstream: no report found

func.func @f(%m: memref<4xi32>, %v: i32) {
  affine.for %i = 3 to 5 {
    affine.for %j = 0 to min affine_map<(d0) -> (2, d0 mod 4)>(%i) {
      affine.store %v, %m[%i * 2 + %j - 6] : memref<4xi32>
    }
  }
  return
}

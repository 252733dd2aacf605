// RUN: mlir-opt %s --lower-affine
// Fault: crash: the compiler crashes: SIGSEGV
// Title: Lowering an `affine.for` crashes if a bound divides by 0
// Cause: The expansion of such a bound reports an error and gives null. The lowering of the loop does not check for that, and builds an `scf.for` from it.
// Where: AffineForLowering, lib/Conversion/AffineToStandard/AffineToStandard.cpp
// Likelihood: contrived
// Needs: undefined-source, a divisor that is not positive
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the compiler finishes, or stops with its error
// Wrong: it prints the error, and then crashes
// Guard: Fail if either bound is null, as the lowering of `affine.min` does.
// Upstream: no report found

func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to affine_map<()[s0, s1] -> (s0 floordiv s1)>()[%n, %c0] {
  }
  return
}

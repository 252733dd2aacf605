// RUN: mlir-opt %s --affine-loop-normalize=promote-single-iter=true
// Fault: crash: the compiler crashes: SIGFPE
// Title: `affine.for` admits a step of 0, and its trip count divides by it
// Cause: The parser rejects only a negative step, and the verifier does not look at the step.
// Where: AffineForOp::verifyRegions, lib/Dialect/Affine/IR/AffineOps.cpp
// Likelihood: contrived
// Needs: a step of 0
// Compilers: 19 shows it; 22 shows it; main no longer admits it
// Right: the input is rejected
// Wrong: the compiler crashes: SIGFPE
// Guard: Reject a step that is not positive.
// Upstream: https://github.com/llvm/llvm-project/issues/107812, https://github.com/llvm/llvm-project/pull/184158

func.func @f() {
  affine.for %i = 0 to 3 step 0 {
  }
  return
}

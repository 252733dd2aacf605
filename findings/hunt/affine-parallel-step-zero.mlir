// RUN: mlir-opt %s --lower-affine
// Fault: invalid-ir: the pass builds invalid IR: 'scf.parallel' op constant step operand must be positive
// Title: `affine.parallel` admits a step of 0, and lowers to an invalid `scf.parallel`
// Cause: The verifier does not check that the steps are positive, and that of `scf.parallel` does.
// Where: AffineParallelOp::verify, lib/Dialect/Affine/IR/AffineOps.cpp
// Likelihood: contrived
// Needs: a step of 0
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the input is rejected
// Wrong: it builds invalid IR: 'scf.parallel' op constant step operand must be positive
// Guard: Reject a step that is not positive.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/184158

func.func @f() {
  affine.parallel (%i) = (0) to (1) step (0) {
  }
  return
}

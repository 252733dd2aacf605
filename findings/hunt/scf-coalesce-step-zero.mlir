// RUN: mlir-opt %s --affine-loop-coalescing
// Fault: crash: the compiler crashes: SIGSEGV
// Title: Coalescing loops crashes on a constant step of 0
// Cause: The trip count divides by 0 and folds to poison, which is then read as an integer.
// Where: coalesceLoops, lib/Dialect/SCF/Utils/Utils.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: the compiler crashes: SIGSEGV
// Guard: Do not coalesce a loop whose step is the constant 0.
// Upstream: https://github.com/llvm/llvm-project/issues/181590, https://github.com/llvm/llvm-project/pull/181893

func.func @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %c1 step %c0 {
    scf.for %j = %c0 to %c1 step %c0 {
    }
  }
  return
}

// RUN: mlir-opt %s --int-range-optimizations
// Fault: crash: the compiler crashes: SIGBUS
// Title: Integer range analysis crashes on an `affine.for` whose bounds are not constant
// Cause: Such a loop gives no bounds through `LoopLikeOpInterface`, and release 22 reads the empty optional all the same.
// Where: IntegerRangeAnalysis::visitNonControlFlowArguments, lib/Analysis/DataFlow/IntegerRangeAnalysis.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 does not show it; 22 shows it; main lacks the pass
// Right: the compiler finishes, and its output is valid
// Wrong: the compiler crashes: SIGBUS
// Guard: Give the counter the full range if the loop does not report its bounds.
// Upstream: https://github.com/llvm/llvm-project/issues/180312

func.func @f(%lb: index, %ub: index) {
  affine.for %i = %lb to %ub {
  }
  return
}

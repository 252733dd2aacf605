// RUN: mlir-opt %s --scf-parallel-loop-tiling=parallel-loop-tile-sizes=2
// Fault: miscompile: the target is undefined: the step of a loop is not positive, in scf.parallel at the compiler's output
// Title: Tiling `scf.parallel` multiplies a step until it wraps
// Cause: The outer loop's step is the old step times the tile size, with no check for overflow.
// Where: tileParallelLoop, lib/Dialect/SCF/Transforms/ParallelLoopTiling.cpp
// Likelihood: contrived
// Needs: a step near 2^63
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %lb = 2, %ub = 2
// Right: the source returns
// Wrong: the target is undefined: the step of a loop is not positive, in scf.parallel
// Guard: Do not tile if the product of a constant step and its tile size overflows.
// Upstream: no report found

func.func @f(%lb: index, %ub: index) {
  %step = arith.constant 9223372036854775807 : index
  scf.parallel (%i) = (%lb) to (%ub) step (%step) {
    scf.reduce
  }
  return
}

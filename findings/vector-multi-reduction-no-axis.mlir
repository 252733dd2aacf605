// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 at [0, 0] is 2 in the source, and 5 in the target
// Title: `vector.multi_reduction` over no axis is combined with its accumulator only from rank 2
// Cause: A multi_reduction over no axis is its source, but from rank 2 it is combined with the accumulator.
// Where: ElideUnitDimsInMultiDimReduction, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: rare
// Needs: a reduction over no axis
// Compilers: 19 shows it; 22 shows it; main does not show it
// Input: %v = [[2, 3], [4, 5]], %acc = [[3, 4], [5, 6]]
// Right: the source gives [[2, 3], [4, 5]]
// Wrong: the target gives [[5, 7], [9, 11]]
// Runner: on a lane of 2 and an accumulator of 3, the source prints 2 and the target 5.
// Guard: Make the fold and the pattern agree on what a reduction over no axis gives.
// Upstream: https://github.com/llvm/llvm-project/issues/129415

func.func @f(%v: vector<2x2xi32>, %acc: vector<2x2xi32>) -> vector<2x2xi32> {
  %r = vector.multi_reduction <add>, %v, %acc [] : vector<2x2xi32> to vector<2x2xi32>
  return %r : vector<2x2xi32>
}

// RUN: mlir-opt %s --test-vector-chained-reduction-folding-patterns | mlir-opt
// Fault: miscompile: result 0 is 9 in the source, and 12 in the target
// Title: Folding chained reductions turns an inner reduction of any kind into a sum
// Cause: The pattern checks that the outer reduction adds, but not the one that gives its accumulator. It then adds their two vectors.
// Where: ChainedReduction, lib/Dialect/Vector/Transforms/VectorTransforms.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Input: %a = [2, 3], %b = [3, 4]
// Right: the source gives 9
// Wrong: the target gives 12
// Runner: the source prints 9 and the target 12.
// Guard: Fold only if the inner reduction adds too.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/73048

func.func @f(%a: vector<2xi32>, %b: vector<2xi32>) -> i32 {
  %0 = vector.reduction <minsi>, %a : vector<2xi32> into i32
  %1 = vector.reduction <add>, %b, %0 : vector<2xi32> into i32
  return %1 : i32
}

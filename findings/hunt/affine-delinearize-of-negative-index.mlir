// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 is -1 in the source, and 0 in the target
// Title: Cancelling `affine.delinearize_index` against a disjoint linearization mishandles a negative first index
// Cause: `disjoint` lets the first index be negative. The pattern forwards that index even to a result that is a remainder, and so is never negative. The results before it become 0.
// Where: CancelDelinearizeOfLinearizeDisjointExactTail::matchAndRewrite, lib/Dialect/Affine/IR/AffineOps.cpp
// Likelihood: rare
// Needs: a negative index
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Input: %i = -1, %j = 2
// Right: the source gives -1, 3, 2
// Wrong: the target gives 0, -1, 2
// Runner: on i = -1 and j = 2, the first result of the source prints as 18446744073709551615, which is -1, and that of the target as 0.
// Guard: Forward the first index only to the first result.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/201879
func.func @round_trip(%i: index, %j: index) -> (index, index, index) {
  %0 = affine.linearize_index disjoint [%i, %j] by (4, 8) : index
  %1:3 = affine.delinearize_index %0 into (4, 8) : index, index, index
  return %1#0, %1#1, %1#2 : index, index, index
}

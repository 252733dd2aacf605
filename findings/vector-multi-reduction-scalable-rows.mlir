// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(lower-vector-multi-reduction{lowering-strategy=inner-reduction}))'
// Fault: miscompile: result 0 at [1] is 7 in the source, and 0 in the target
// Title: Lowering `vector.multi_reduction` unrolls a scalable axis as if it were fixed
// Cause: A multi_reduction is unrolled by the least length of a scalable outer axis, so at a vscale above 1 the later rows are left at zero.
// Where: TwoDimMultiReductionToReduction, lib/Dialect/Vector/Transforms/LowerVectorMultiReduction.cpp
// Likelihood: rare
// Needs: a scalable outer axis
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Input: %v = [[2, 3], [2, 2]], %acc = [3, 3]
// Right: the source gives [8, 7]
// Wrong: the target gives [8, 0]
// Guard: Do not unroll an axis that is scalable.
// Upstream: https://github.com/llvm/llvm-project/pull/224174

func.func @f(%v: vector<[1]x2xi32>, %acc: vector<[1]xi32>) -> vector<[1]xi32> {
  %r = vector.multi_reduction <add>, %v, %acc [1] : vector<[1]x2xi32> to vector<[1]xi32>
  return %r : vector<[1]xi32>
}

// RUN: mlir-opt %s --pass-pipeline='builtin.module(func.func(lower-vector-multi-reduction{lowering-strategy=inner-reduction}))'
// Fault: A multi_reduction is unrolled by the least length of a scalable outer axis, so at a vscale above 1 the later rows are left at zero.
// Where: TwoDimMultiReductionToReduction, lib/Dialect/Vector/Transforms/LowerVectorMultiReduction.cpp
// Runner: none, since it takes a processor with scalable vectors.
// Upstream: https://github.com/llvm/llvm-project/pull/224174

func.func @f(%v: vector<[1]x2xi32>, %acc: vector<[1]xi32>) -> vector<[1]xi32> {
  %r = vector.multi_reduction <add>, %v, %acc [1] : vector<[1]x2xi32> to vector<[1]xi32>
  return %r : vector<[1]xi32>
}

// RUN: mlir-opt %s --canonicalize
// Fault: A multi_reduction over no axis is its source, but from rank 2 it is combined with the accumulator.
// Where: ElideUnitDimsInMultiDimReduction, lib/Dialect/Vector/IR/VectorOps.cpp
// Runner: on a lane of 2 and an accumulator of 3, the source prints 2 and the target 5.
// Upstream: https://github.com/llvm/llvm-project/issues/129415

func.func @f(%v: vector<2x2xi32>, %acc: vector<2x2xi32>) -> vector<2x2xi32> {
  %r = vector.multi_reduction <add>, %v, %acc [] : vector<2x2xi32> to vector<2x2xi32>
  return %r : vector<2x2xi32>
}

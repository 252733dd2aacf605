// RUN: mlir-opt %s --canonicalize
// Fault: A masked multi_reduction over axes of size 1 gives the source, and not the accumulator, in a lane that is masked off.
// Where: ElideUnitDimsInMultiDimReduction, lib/Dialect/Vector/IR/VectorOps.cpp
// Runner: on a masked-off lane of 2 and an accumulator of 3, the source prints 3 and the target 2.
// Upstream: no report found

func.func @f(%v: vector<2x1xi32>, %acc: vector<2xi32>, %mask: vector<2x1xi1>) -> vector<2xi32> {
  %r = vector.mask %mask {
    vector.multi_reduction <add>, %v, %acc [1] : vector<2x1xi32> to vector<2xi32>
  } : vector<2x1xi1> -> vector<2xi32>
  return %r : vector<2xi32>
}

// RUN: mlir-opt %s --canonicalize
// Fault: A masked reduction of one lane without an accumulator becomes that lane, even if it is masked off.
// Where: ElideSingleElementReduction, lib/Dialect/Vector/IR/VectorOps.cpp
// Runner: on v = [2] and mask = [false], the source prints 0 and the target 2.
// Upstream: no report found

func.func @f(%v: vector<1xi32>, %mask: vector<1xi1>) -> i32 {
  %r = vector.mask %mask { vector.reduction <add>, %v : vector<1xi32> into i32 } : vector<1xi1> -> i32
  return %r : i32
}

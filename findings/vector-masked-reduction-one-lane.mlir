// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 is 0 in the source, and 2 in the target
// Title: A masked `vector.reduction` of one lane ignores its mask
// Cause: A masked reduction of one lane without an accumulator becomes that lane, even if it is masked off.
// Where: ElideSingleElementReduction, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %v = [2], %mask = [false]
// Right: the source gives 0
// Wrong: the target gives 2
// Runner: on v = [2] and mask = [false], the source prints 0 and the target 2.
// Guard: Without an accumulator, select between the lane and the neutral element.
// Upstream: no report found

func.func @f(%v: vector<1xi32>, %mask: vector<1xi1>) -> i32 {
  %r = vector.mask %mask { vector.reduction <add>, %v : vector<1xi32> into i32 } : vector<1xi1> -> i32
  return %r : i32
}

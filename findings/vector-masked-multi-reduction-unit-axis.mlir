// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 at [0] is 3 in the source, and 2 in the target
// Same cause as: vector-masked-multi-reduction-of-one-lane
// Compilers: 19 shows it; 22 shows it; main shows it
// Runner: on a masked-off lane of 2 and an accumulator of 3, the source prints 3 and the target 2.

func.func @f(%v: vector<2x1xi32>, %acc: vector<2xi32>, %mask: vector<2x1xi1>) -> vector<2xi32> {
  %r = vector.mask %mask {
    vector.multi_reduction <add>, %v, %acc [1] : vector<2x1xi32> to vector<2xi32>
  } : vector<2x1xi1> -> vector<2xi32>
  return %r : vector<2xi32>
}

// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: result 0 at [0] is false in the source, and true in the target
// Title: A slice of `vector.create_mask` wraps a bound near the least index
// Cause: A slice of create_mask subtracts its offset from the bound, which wraps near the least index and then sets every lane.
// Where: StridedSliceCreateMaskFolder, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: contrived
// Needs: huge
// Compilers: 19 does not show it; 22 shows it; main shows it
// Input: %n = -9223372036854775808
// Right: the source gives [false]
// Wrong: the target gives [true]
// Runner: on n = -2^63, with force-32bit-vector-indices=false, the source prints 0 and the target 1.
// Guard: Clamp the bound at 0 before the offset is subtracted.
// Upstream: no report found

func.func @f(%n: index) -> vector<1xi1> {
  %mask = vector.create_mask %n : vector<2xi1>
  %r = "vector.extract_strided_slice"(%mask) {offsets = [1], sizes = [1], strides = [1]} : (vector<2xi1>) -> vector<1xi1>
  return %r : vector<1xi1>
}

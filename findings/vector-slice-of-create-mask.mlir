// RUN: mlir-opt %s --canonicalize
// Fault: A slice of create_mask subtracts its offset from the bound, which wraps near the least index and then sets every lane.
// Where: StridedSliceCreateMaskFolder, lib/Dialect/Vector/IR/VectorOps.cpp
// Runner: on n = -2^63, with force-32bit-vector-indices=false, the source prints 0 and the target 1.
// Upstream: no report found

func.func @f(%n: index) -> vector<1xi1> {
  %mask = vector.create_mask %n : vector<2xi1>
  %r = vector.extract_strided_slice %mask {offsets = [1], sizes = [1], strides = [1]} : vector<2xi1> to vector<1xi1>
  return %r : vector<1xi1>
}

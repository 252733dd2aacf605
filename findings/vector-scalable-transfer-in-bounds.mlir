// RUN: mlir-opt %s --canonicalize
// Fault: A transfer of a scalable vector is marked in_bounds by its least length, so it runs out of bounds at a vscale above 1.
// Where: isInBounds, lib/Dialect/Vector/IR/VectorOps.cpp
// Runner: none, since the difference is undefined behaviour.
// Upstream: https://github.com/llvm/llvm-project/pull/213506

func.func @f(%m: memref<4xi32>, %pad: i32) -> vector<[4]xi32> {
  %c0 = arith.constant 0 : index
  %r = vector.transfer_read %m[%c0], %pad : memref<4xi32>, vector<[4]xi32>
  return %r : vector<[4]xi32>
}

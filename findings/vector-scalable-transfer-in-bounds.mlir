// RUN: mlir-opt %s --canonicalize
// Fault: miscompile: the target is undefined: vector.transfer_read is out of bounds, in vector.transfer_read
// Title: A transfer of a scalable vector is marked `in_bounds` by its least length
// Cause: A transfer of a scalable vector is marked in_bounds by its least length, so it runs out of bounds at a vscale above 1.
// Where: isInBounds, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main does not show it
// Input: %m = [2, 3, 4, 5], %pad = 3
// Right: the source gives [2, 3, 4, 5, 3, 3, 3, 3]
// Wrong: the target is undefined: vector.transfer_read is out of bounds, in vector.transfer_read
// Guard: Never infer `in_bounds` for a scalable axis.
// Upstream: https://github.com/llvm/llvm-project/pull/213506

func.func @f(%m: memref<4xi32>, %pad: i32) -> vector<[4]xi32> {
  %c0 = arith.constant 0 : index
  %r = vector.transfer_read %m[%c0], %pad : memref<4xi32>, vector<[4]xi32>
  return %r : vector<[4]xi32>
}

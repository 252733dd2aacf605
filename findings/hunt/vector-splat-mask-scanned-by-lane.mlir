// RUN: mlir-opt %s --canonicalize | mlir-opt
// Fault: hang: the compiler does not finish within 20 s
// Title: A constant mask is scanned lane by lane even if it is a splat
// Cause: To learn whether a constant mask is all set or all clear, the helper visits each lane. A splat of 2^63 - 1 lanes takes one line to write, and the scan does not end in practice.
// Where: getMaskFormat, lib/Dialect/Vector/IR/VectorOps.cpp
// Likelihood: contrived
// Needs: huge
// Compilers: 22 shows it; main shows it
// Right: the compiler finishes
// Wrong: it is still running after 20 s
// Guard: Answer from the one value of a splat.
// Upstream: no report found

func.func @f(%m: memref<?xf32>, %i: index, %other: vector<9223372036854775807xf32>) -> vector<9223372036854775807xf32> {
  %mask = arith.constant dense<false> : vector<9223372036854775807xi1>
  %0 = vector.expandload %m[%i], %mask, %other : memref<?xf32>, vector<9223372036854775807xi1>, vector<9223372036854775807xf32> into vector<9223372036854775807xf32>
  return %0 : vector<9223372036854775807xf32>
}

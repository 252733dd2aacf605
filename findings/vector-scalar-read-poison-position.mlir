// RUN: mlir-opt %s --test-scalar-vector-transfer-lowering
// Fault: An extract from a transfer_read becomes a load, which is out of bounds at the position -1, where the extract only gives poison.
// Where: RewriteScalarExtractOfTransferRead, lib/Dialect/Vector/Transforms/VectorTransferOpTransforms.cpp
// Runner: none, since the difference is undefined behaviour.
// Upstream: no report found

func.func @f(%m: memref<2xi32>, %i: index, %pad: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%c0], %pad {in_bounds = [true]} : memref<2xi32>, vector<2xi32>
  %r = vector.extract %v[%i] : i32 from vector<2xi32>
  return %r : i32
}

// RUN: mlir-opt %s --test-scalar-vector-transfer-lowering
// Fault: miscompile: the target is undefined: an access is out of bounds, in memref.load
// Title: An extract from a `transfer_read` at the position -1 becomes a load out of bounds
// Cause: An extract from a transfer_read becomes a load, which is out of bounds at the position -1, where the extract only gives poison.
// Where: RewriteScalarExtractOfTransferRead, lib/Dialect/Vector/Transforms/VectorTransferOpTransforms.cpp
// Likelihood: rare
// Needs: a dynamic position of -1
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Input: %m = [2, 5], %i = -1, %pad = 2
// Right: the source gives poison
// Wrong: the target is undefined: an access is out of bounds, in memref.load
// Guard: Rewrite only if the position is known to lie in the vector.
// Upstream: no report found

func.func @f(%m: memref<2xi32>, %i: index, %pad: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%c0], %pad {in_bounds = [true]} : memref<2xi32>, vector<2xi32>
  %r = vector.extract %v[%i] : i32 from vector<2xi32>
  return %r : i32
}

// RUN: mlir-opt %s --test-vector-transfer-flatten-patterns | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: 'vector.mask' op expects only one operation to mask
// Title: Flattening a transfer inside `vector.mask` fills the region with other ops
// Cause: The pattern declines a transfer with a mask operand, but not one that a `vector.mask` surrounds. It builds its casts inside the region, which may hold only one op.
// Where: FlattenContiguousRowMajorTransferWritePattern, lib/Dialect/Vector/Transforms/VectorTransferOpTransforms.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Right: the compiler finishes, and its output is valid
// Wrong: the region of `vector.mask` holds several ops
// Guard: Do not flatten a transfer that is inside a `vector.mask`.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/90835

func.func @f(%m: memref<2x2xi32>, %v: vector<2x2xi32>, %mask: vector<2x2xi1>) {
  %c0 = arith.constant 0 : index
  vector.mask %mask { vector.transfer_write %v, %m[%c0, %c0] {in_bounds = [true, true]} : vector<2x2xi32>, memref<2x2xi32> } : vector<2x2xi1>
  return
}

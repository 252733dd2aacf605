// RUN: mlir-opt %s --flatten-memref
// Fault: invalid-ir: the pass builds invalid IR: 'vector.mask' op expects only one operation to mask
// Title: `--flatten-memref` builds its view and its index inside `vector.mask`
// Cause: The pass builds the flat view and the linear index just before the transfer, even in the region of a `vector.mask`, which may hold only one op.
// Where: canBeFlattened, lib/Dialect/MemRef/Transforms/FlattenMemRefs.cpp
// Likelihood: rare
// Needs: a `vector.mask` that has not been lowered first
// Compilers: 19 lacks the pass; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: the region of `vector.mask` holds several ops
// Guard: Leave alone a transfer that a `vector.mask` surrounds, or build the other ops before the mask.
// Upstream: no report found
func.func @masked_write(%m: memref<4x4xi32>, %v: vector<4xi32>, %mask: vector<4xi1>, %i: index) {
  %c0 = arith.constant 0 : index
  vector.mask %mask { vector.transfer_write %v, %m[%i, %c0] {in_bounds = [true]} : vector<4xi32>, memref<4x4xi32> } : vector<4xi1>
  return
}

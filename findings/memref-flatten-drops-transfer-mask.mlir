// RUN: mlir-opt %s --flatten-memref
// Fault: miscompile: the buffer of argument 0 at [0] is 3 in the source, and 2 in the target
// Title: `--flatten-memref` drops the mask of a vector transfer
// Cause: The new transfer is built from the vector, the flat view and the linear index alone, so it accesses the lanes that the mask had turned off.
// Where: replaceOp, lib/Dialect/MemRef/Transforms/FlattenMemRefs.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 lacks the pass; 22 shows it; main does not show it
// Input: %m = [[3, 3], [2, 4]], %v = [2, 5], %mask = [false, true], %i = 0
// Right: the source leaves [[3, 5], [2, 4]] in `%m`
// Wrong: the target leaves [[2, 5], [2, 4]]
// Guard: Pass the mask on to the new transfer.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/198625
func.func @masked_write(%m: memref<2x2xi32>, %v: vector<2xi32>, %mask: vector<2xi1>, %i: index) {
  %c0 = arith.constant 0 : index
  vector.transfer_write %v, %m[%i, %c0], %mask {in_bounds = [true]} : vector<2xi32>, memref<2x2xi32>
  return
}

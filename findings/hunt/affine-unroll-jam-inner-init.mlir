// RUN: mlir-opt %s --pass-pipeline="builtin.module(func.func(affine-loop-unroll-jam{unroll-jam-factor=2}))"
// Fault: invalid-ir: the pass builds invalid IR: operand #1 does not dominate this use
// Title: Unroll-and-jam starts an inner loop from a counter that is computed after it
// Cause: The shifted outer counter is built anew for each run of ops, and the mapping keeps the last. An inner loop whose initial value is that counter is given the one that follows it.
// Where: loopUnrollJamByFactor, lib/Dialect/Affine/Utils/LoopUtils.cpp
// Likelihood: rare
// Needs: an inner loop that carries a value which starts as the outer counter
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: operand #1 does not dominate this use
// Guard: Build each shifted counter once, at the start of the outer body.
// Upstream: no report found

func.func @f(%m: memref<4xindex>, %x: index) {
  affine.for %i = 0 to 4 {
    %0 = affine.for %j = 0 to 3 iter_args(%a = %i) -> (index) {
      %p = arith.addi %a, %x : index
      affine.yield %p : index
    }
    affine.store %0, %m[%i] : memref<4xindex>
  }
  return
}

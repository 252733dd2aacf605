// RUN: mlir-opt %s --affine-parallelize=parallel-reductions=true
// Fault: invalid-ir: the pass builds invalid IR: 'affine.parallel' op result type cannot match reduction attribute
// Title: Parallelizing a sum of `index` values builds an invalid `affine.parallel`
// Cause: The pass takes any `arith.addi` for a reduction, but the verifier of `affine.parallel` allows `addi` only on integer types, and `index` is none.
// Where: isResultTypeMatchAtomicRMWKind, lib/Dialect/Affine/IR/AffineOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds invalid IR: 'affine.parallel' op result type cannot match reduction attribute
// Guard: Allow `index` in the verifier, or do not take such a loop for a reduction.
// Upstream: no report found

func.func @f(%init: index) -> index {
  %0 = affine.for %i = 0 to 4 iter_args(%a = %init) -> (index) {
    %sum = arith.addi %a, %i : index
    affine.yield %sum : index
  }
  return %0 : index
}

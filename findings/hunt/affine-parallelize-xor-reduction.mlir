// RUN: mlir-opt %s --affine-parallelize=parallel-reductions=true
// Fault: invalid-ir: the pass builds invalid IR: 'affine.parallel' op result type cannot match reduction attribute
// Title: Parallelizing a reduction by `xori` builds an invalid `affine.parallel`
// Cause: From release 22 the pass takes `arith.xori` for a reduction, but the verifier of `affine.parallel` does not admit that kind, even on `i32`.
// Where: isResultTypeMatchAtomicRMWKind, lib/Dialect/Affine/IR/AffineOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 does not show it; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds an `affine.parallel` that reduces by `xori`, which fails its verifier
// Guard: Admit `xori` on integers in the verifier.
// Upstream: https://github.com/llvm/llvm-project/pull/184450

func.func @f(%init: i32, %x: i32) -> i32 {
  %0 = affine.for %i = 0 to 1 iter_args(%a = %init) -> (i32) {
    %1 = arith.xori %a, %x : i32
    affine.yield %1 : i32
  }
  return %0 : i32
}

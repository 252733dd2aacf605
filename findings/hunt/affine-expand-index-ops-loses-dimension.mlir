// RUN: mlir-opt %s --affine-expand-index-ops | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: 'affine.store' op operand cannot be used as a dimension id
// Title: Expanding `affine.delinearize_index` leaves its affine users with an index that they do not admit
// Cause: The op's results are valid dimensions or symbols if its operands are. The arith ops that replace it are not, and the pass does not look at the users.
// Where: lowerAffineDelinearizeIndexOp, lib/Dialect/Affine/Transforms/AffineExpandIndexOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: the `affine.store` is indexed by results of arith ops, and fails its verifier
// Guard: Expand to `affine.apply`, or not at all, where a result is used as a dimension or a symbol.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/138929

func.func @f(%m: memref<2x3xi32>, %v: i32) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  affine.for %i = 0 to 6 {
    %row, %column = affine.delinearize_index %i into (%c2, %c3) : index, index
    affine.store %v, %m[%row, %column] : memref<2x3xi32>
  }
  return
}

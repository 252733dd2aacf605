// RUN: mlir-opt %s --canonicalize
// Fault: invalid-ir: the pass builds invalid IR: 'scf.forall.in_parallel' op expected only ParallelCombiningOpInterface ops
// Title: A cast of the source of `parallel_insert_slice` is put inside `scf.forall.in_parallel`
// Cause: The pattern that makes the source more static builds its `tensor.cast` beside the op, where only combining ops may stand. In 21.1.8 it still builds it before the terminator. Another pattern usually folds the constant sizes first, but declines a slice that is out of bounds.
// Where: InsertSliceOpSourceCastInserter, lib/Dialect/Tensor/IR/TensorOps.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 22 shows it; main shows it
// Right: the pass gives valid IR
// Wrong: `scf.forall.in_parallel` holds a `tensor.cast`
// Guard: Build the cast before the terminator.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/157736

func.func @f(%arg0: tensor<?x2x2xf32>, %arg1: tensor<1x?x?xf32>, %arg2: index) -> tensor<?x2x2xf32> {
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %0 = scf.forall (%arg3) in (2) shared_outs(%arg4 = %arg0) -> (tensor<?x2x2xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg1 into %arg4[%arg3, 0, %c4] [1, %arg2, %c1] [1, 1, 1] : tensor<1x?x?xf32> into tensor<?x2x2xf32>
    }
  }
  return %0 : tensor<?x2x2xf32>
}

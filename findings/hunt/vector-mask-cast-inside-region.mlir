// RUN: mlir-opt %s --canonicalize | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: 'vector.mask' op expects only one operation to mask
// Title: Folding a `tensor.cast` into a masked `transfer_write` puts a cast inside the `vector.mask`
// Cause: The pattern gives the write a more static type, and casts its result back right after it. That is inside the region of `vector.mask`, which may hold only one op.
// Where: FoldTensorCastProducerOp, lib/Dialect/Tensor/IR/TensorOps.cpp
// Likelihood: ordinary
// Needs: nothing
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: the region of `vector.mask` holds the write and a `tensor.cast`
// Guard: Leave an op alone if it is masked, or rebuild the `vector.mask` and cast after it.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/90835

func.func @f(%t: tensor<8xf32>, %v: vector<4xf32>, %mask: vector<4xi1>, %i: index) -> tensor<?xf32> {
  %0 = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %1 = vector.mask %mask { vector.transfer_write %v, %0[%i] : vector<4xf32>, tensor<?xf32> } : vector<4xi1> -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

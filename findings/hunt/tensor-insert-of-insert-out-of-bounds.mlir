// RUN: mlir-opt %s --fold-tensor-subset-ops
// Fault: invalid-ir: the pass builds invalid IR: slice along dimension 0 runs out-of-bounds: 3 >= 3
// Title: Merging two `tensor.insert_slice` ops makes a slice statically out of bounds
// Cause: A constant offset operand becomes static in the merged op, whose bounds are not checked. An insert that was undefined at run time then fails its verifier.
// Where: InsertSliceOfInsertSliceFolder, lib/Dialect/Tensor/Transforms/FoldTensorSubsetOps.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 22 shows it; main lacks the pass
// Right: the pass gives valid IR
// Wrong: it inserts 2 elements at the static offset 2 of `tensor<3xi32>`
// Guard: Check the merged slice with `verifyInBoundsSlice`.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/132534

func.func @f(%x: tensor<2xi32>, %inner: tensor<2xi32>, %outer: tensor<3xi32>) -> tensor<3xi32> {
  %c2 = arith.constant 2 : index
  %0 = tensor.insert_slice %x into %inner[%c2] [2] [1] : tensor<2xi32> into tensor<2xi32>
  %1 = tensor.insert_slice %0 into %outer[0] [2] [1] : tensor<2xi32> into tensor<3xi32>
  return %1 : tensor<3xi32>
}

// RUN: mlir-opt %s --fold-tensor-subset-ops
// Fault: miscompile: result 0 at [0] is 5 in the source, and 3 in the target
// Title: Folding a slice into a masked `vector.transfer_read` drops the passthru of its `vector.mask`
// Cause: The new read is masked again with the old mask alone. A lane that is masked off then no longer comes from the passthru.
// Where: TransferReadOfExtractSliceOpFolder, lib/Dialect/Tensor/Transforms/FoldTensorSubsetOps.cpp
// Likelihood: rare
// Needs: a passthru on a masked `transfer_read`
// Compilers: 19 shows it; 22 shows it; main lacks the pass
// Right: a lane that is masked off comes from `%passthru`
// Wrong: the target does not use `%passthru`
// Guard: Give the passthru to the new `vector.mask`.
// Upstream: no report found

func.func @f(%t: tensor<4xi32>, %padding: i32, %mask: vector<2xi1>, %passthru: vector<2xi32>) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %slice = tensor.extract_slice %t[1] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %0 = vector.mask %mask, %passthru { vector.transfer_read %slice[%c0], %padding {in_bounds = [true]} : tensor<2xi32>, vector<2xi32> } : vector<2xi1> -> vector<2xi32>
  return %0 : vector<2xi32>
}

// RUN: mlir-opt %s --transform-interpreter
// Fault: miscompile: the target is undefined: vector.transfer_read is out of bounds, in vector.transfer_read
// Title: Masked vectorization reads an operand although the op has no iterations
// Cause: Masked vectorization masks a read only by the loops that index it, so an op with no iterations still reads, and may do so out of bounds.
// Where: vectorizeAsLinalgGeneric, lib/Dialect/Linalg/Transforms/Vectorization.cpp
// Likelihood: rare
// Needs: empty
// Compilers: 19 shows it; 22 shows it; main shows it
// Input: %a = a tensor of shape 0, %whole = [2, 2, 2, 2], %size = 0
// Right: the source gives a tensor of shape 0
// Wrong: the target is undefined: vector.transfer_read is out of bounds, in vector.transfer_read
// Guard: Mask each read by whether every loop has an iteration.
// Upstream: no report found

func.func @f(%a: tensor<?xi32>, %whole: tensor<4xi32>, %size: index) -> tensor<?xi32> {
  %init = tensor.extract_slice %whole[0] [%size] [1] : tensor<4xi32> to tensor<?xi32>
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (0)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%a : tensor<?xi32>) outs(%init : tensor<?xi32>) {
  ^bb0(%first: i32, %old: i32):
    linalg.yield %first : i32
  } -> tensor<?xi32>
  return %r : tensor<?xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %op vector_sizes [4] : !transform.any_op
    transform.yield
  }
}

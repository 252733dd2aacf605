// RUN: mlir-opt %s --one-shot-bufferize
// Fault: invalid-ir: the pass builds invalid IR: offset 0 is out-of-bounds: 3 >= 2
// Title: Bufferizing a `tensor.pad` whose static low amount exceeds its result builds a subview out of bounds
// Cause: The verifier skips an axis that has a dynamic amount, even if the source and the static amount alone are longer than the result. The source is then copied to a slice that its verifier rejects.
// Where: PadOp::verify, lib/Dialect/Tensor/IR/TensorOps.cpp
// Likelihood: contrived
// Needs: undefined-source
// Compilers: 22 shows it; main shows it
// Right: the verifier rejects the pad, or the pass gives valid IR
// Wrong: a slice starts at 3 in an axis of size 2
// Guard: Reject a static result size below the sum of the static source size and amounts.
// Upstream: no report found

func.func @f(%t: tensor<2xi32>, %high: index, %x: i32) -> tensor<2xi32> {
  %0 = tensor.pad %t low[3] high[%high] {
  ^bb0(%i: index):
    tensor.yield %x : i32
  } : tensor<2xi32> to tensor<2xi32>
  return %0 : tensor<2xi32>
}

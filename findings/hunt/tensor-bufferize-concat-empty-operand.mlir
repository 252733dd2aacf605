// RUN: mlir-opt %s --one-shot-bufferize | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: offset 0 is out-of-bounds: 2 >= 2
// Title: Bufferizing a `tensor.concat` whose last operand is empty builds a subview that is rejected
// Cause: Each operand is copied to a subview of the result. That of an empty last operand starts at the end, and the verifier of slices rejects such an offset even if the size is 0.
// Where: ConcatOpInterface::bufferize, lib/Dialect/Tensor/Transforms/BufferizableOpInterfaceImpl.cpp
// Likelihood: rare
// Needs: empty
// Compilers: 19 rejects the input; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds a `memref.subview` at the offset 2 of a `memref<2xi32>`
// Guard: Skip an operand that is statically empty, or let `verifyInBoundsSlice` admit an empty slice at the end.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/166581

func.func @f(%a: tensor<2xi32>, %b: tensor<0xi32>) -> tensor<2xi32> {
  %0 = tensor.concat dim(0) %a, %b : (tensor<2xi32>, tensor<0xi32>) -> tensor<2xi32>
  return %0 : tensor<2xi32>
}

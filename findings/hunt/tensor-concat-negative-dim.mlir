// RUN: mlir-opt %s --canonicalize
// Fault: crash: the compiler crashes while reading the input: SIGSEGV
// Title: The verifier of `tensor.concat` crashes on a negative dimension
// Cause: It compares the dimension with the rank as a signed number, and has no lower bound. It then reads and writes the sizes at -1.
// Where: ConcatOp::verify, lib/Dialect/Tensor/IR/TensorOps.cpp
// Likelihood: contrived
// Needs: a negative dimension
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the verifier rejects the op
// Wrong: the compiler crashes while reading the input
// Guard: Reject a dimension below 0.
// Upstream: no report found

func.func @f(%x: tensor<1xi32>) -> tensor<1xi32> {
  %r = tensor.concat dim(-1) %x : (tensor<1xi32>) -> tensor<1xi32>
  return %r : tensor<1xi32>
}

// RUN: mlir-opt %s --canonicalize
// Fault: crash: the compiler crashes while reading the input: SIGABRT
// Title: The verifier of `tensor.from_elements` aborts on a result of 2^32 elements or more
// Cause: To check the operands, it builds a list with one type for each element of the result, before any count is compared. The list cannot be that long.
// Where: Tensor_FromElementsOp, include/mlir/Dialect/Tensor/IR/TensorOps.td
// Likelihood: contrived
// Needs: huge
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the verifier rejects the op
// Wrong: the compiler aborts, as a `SmallVector` cannot grow
// Guard: Compare the number of operands with that of the elements first.
// Upstream: no report found

func.func @f(%x: f32) -> tensor<4294967296xf32> {
  %0 = "tensor.from_elements"(%x) : (f32) -> tensor<4294967296xf32>
  return %0 : tensor<4294967296xf32>
}

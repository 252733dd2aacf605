// RUN: mlir-opt %s --one-shot-bufferize | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: expected result type to be 'memref<1x1x1x5xf32, strided<[7, 14, 7, 1], offset: 1>>' or a rank-reduced version. (mismatch of result layout), but got 'memref<1x1x5xf32, strided<[7, 14, 1], offset: 1>>'
// Title: The verifier of `memref.subview` rejects the rank-reduced type that the op infers
// Cause: The verifier finds the dropped axes by counting strides, and drops the first unit axis whose stride is in excess. With the strides 7, 14, 7 that is the first, while inference drops the third. Bufferizing such a slice therefore fails.
// Where: computeMemRefRankReductionMask, lib/Dialect/MemRef/IR/MemRefOps.cpp
// Likelihood: rare
// Needs: unit axes of equal stride with another stride between them
// Compilers: 19 shows it; 22 shows it; main shows it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds a `memref.subview` that the verifier rejects
// Guard: Match the result's sizes and strides to the subview's in order.
// Upstream: no report found
// Related: https://github.com/llvm/llvm-project/pull/80158, https://github.com/llvm/llvm-project/pull/184334

func.func @f(%row: tensor<1x1x5xf32>, %t: tensor<2x1x1x7xf32>) -> tensor<2x1x1x7xf32> {
  %0 = tensor.insert_slice %row into %t[0, 0, 0, 1] [1, 1, 1, 5] [1, 2, 1, 1] : tensor<1x1x5xf32> into tensor<2x1x1x7xf32>
  return %0 : tensor<2x1x1x7xf32>
}

// RUN: mlir-opt %s --canonicalize | mlir-opt
// Fault: invalid-ir: the pass builds invalid IR: expected sizes to be non-negative, but got -1
// Title: A negative constant size of `memref.reinterpret_cast` is made static
// Cause: The pattern, which is new in 22, moves each constant size into the static list and the type, whatever its sign.
// Where: ReinterpretCastOpConstantFolder, lib/Dialect/MemRef/IR/MemRefOps.cpp
// Likelihood: contrived
// Needs: undefined-source, a negative size
// Compilers: 19 does not show it; 22 shows it; main does not show it
// Right: the compiler finishes, and its output is valid
// Wrong: it builds a `memref.reinterpret_cast` with the static size -1
// Guard: Leave a negative size dynamic.
// Upstream: https://github.com/llvm/llvm-project/issues/188407, https://github.com/llvm/llvm-project/pull/189237

func.func @f(%m: memref<4xf32>) -> memref<?xf32> {
  %size = arith.constant -1 : index
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [%size], strides: [1] : memref<4xf32> to memref<?xf32>
  return %0 : memref<?xf32>
}
